#include "io/bytes/path.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "kernel/base/failure.h"

typedef struct {
    stw_descriptor_use *use;
    void *context;
    int descriptor;
    const char *name;
} call;

static void run_call(void *context)
{
    const call *each = context;

    each->use(each->context, each->descriptor, each->name);
}

void stw_with_path(const char *path, stw_descriptor_use *use, void *context)
{
    if (strcmp(path, "-") == 0) {
        use(context, STDIN_FILENO, "standard input");
        return;
    }

    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    stw_failure failure;

    if (descriptor < 0)
        stw_fail("%s: %s", path, strerror(errno));

    bool succeeded = stw_try(&failure, run_call, &(call){use, context, descriptor, path});

    close(descriptor);
    if (!succeeded)
        stw_fail_again(&failure);
}
