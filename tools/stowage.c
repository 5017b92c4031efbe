/* The stowage program. */
#include "program.h"

int main(int count, char **words)
{
    program self;

    start_program(&self, "stowage");
    return run_program(&self, count - 1, (const char *const *)words + 1);
}
