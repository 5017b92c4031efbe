#include "api/processors.h"

#include <fcntl.h>
#include <omp.h>
#include <stdlib.h>
#include <unistd.h>

/* The cgroup's limit, rounded up, or 0. The file holds a quota and its period, or "max" for the quota. */
static long container_limit(void)
{
    char text[64] = {0}, *rest;
    int descriptor = open("/sys/fs/cgroup/cpu.max", O_RDONLY | O_CLOEXEC);

    if (descriptor < 0)
        return 0;

    ssize_t size = read(descriptor, text, sizeof text - 1);
    long quota = strtol(text, &rest, 10), period = strtol(rest, NULL, 10);

    close(descriptor);
    return size > 0 && quota > 0 && period > 0 ? (quota - 1) / period + 1 : 0;
}

int stw_available_processors(void)
{
    long limit = container_limit();
    int processors = omp_get_num_procs();

    return limit && limit < processors ? (int)limit : processors;
}
