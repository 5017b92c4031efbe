/* `kubectl stowage COMMAND [FLAG...]`: stowage on a live cluster, which it only reads. */
#include <stdio.h>
#include <string.h>

#include "cluster.h"
#include "text.h"

int main(int count, char **words)
{
    /* The system takes their memory back. Being static, it is no leak. */
    static arguments sorted;
    static program self;
    static cluster live = {.program = &self, .arguments = &sorted};

    sorted = sort_arguments(count - 1, words + 1);
    start_program(&self, PLUGIN);
    stw_connect(self.session, poll_cluster, &live);
    if (sorted.listen) {
        stw_listen_for_metrics(self.session, publish_metrics, &live.endpoint);
        stw_set(self.session, "plan-every", "1m"); /* so that a scrape can tell a quiet cluster from a dead planner */
    }

    int status = run_program(&self, sorted.stowage.count, sorted.stowage.items);

    leave_cluster(&live);
    if (status == STW_OK && strcmp(self.command, "help") == 0)
        fputs(plugin_help, stdout);
    return status;
}
