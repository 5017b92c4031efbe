/* describe MAN_PAGE BASH_COMPLETION ZSH_COMPLETION writes those three files. */
#include "packaging/describe.h"

#include <errno.h>
#include <stdio.h>

const char *escaped(stw_arena *arena, const char *text, const char *characters)
{
    char *result = STW_NEW(arena, char, 2 * strlen(text) + 1), *next = result;

    for (; *text; text++) {
        if (strchr(characters, *text))
            *next++ = '\\';
        *next++ = *text;
    }
    return result;
}

static void put_in_file(void *file, const char *bytes, size_t size)
{
    if (fwrite(bytes, 1, size, file) != size)
        stw_fail("cannot write: %s", strerror(errno));
}

static void write_file(const char *path, description *write)
{
    stw_arena arena = {0};
    FILE *file = fopen(path, "w");

    if (!file)
        stw_fail("%s: %s", path, strerror(errno));

    stw_output *output = stw_output_create(&arena, put_in_file, file);

    write(&arena, output);
    stw_output_flush(output);
    stw_arena_release(&arena);
    if (fclose(file) != 0)
        stw_fail("%s: %s", path, strerror(errno));
}

static void write_files(void *context)
{
    char **paths = context;

    write_file(paths[0], write_man_page);
    write_file(paths[1], write_bash_completion);
    write_file(paths[2], write_zsh_completion);
}

int main(int count, char **arguments)
{
    stw_failure failure = {.message = "three paths are needed"};

    if (count == 4 && stw_try(&failure, write_files, arguments + 1))
        return 0;
    fprintf(stderr, "describe: %s\n", failure.message);
    return 1;
}
