/* Plans the file named by its argument, and prints the plan as JSON.
 *
 *     cc embed.c $(pkg-config --cflags --libs stowage) -o embed
 */
#include <stdio.h>
#include <stowage.h>

int main(int count, char **arguments)
{
    if (count != 2) {
        fputs("usage: embed FILE\n", stderr);
        return 2;
    }

    stw_session *session = stw_create();
    char *plan = NULL;

    if (!session) {
        fputs("embed: out of memory\n", stderr);
        return 2;
    }

    bool planned = stw_set(session, "output", "json") == STW_OK && stw_feed_file(session, arguments[1]) == STW_OK &&
                   stw_run(session, "plan", &plan, NULL) == STW_OK;

    if (planned)
        fputs(plan, stdout);
    else
        fprintf(stderr, "embed: %s\n", stw_error(session));
    stw_free(plan);
    stw_destroy(session);
    return planned ? 0 : 2;
}
