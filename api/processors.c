#define _GNU_SOURCE
#include "api/processors.h"

#include <limits.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "kernel/base/arena.h"

/* Where a version of cgroups keeps the processor time that a group may use in each period. */
typedef struct {
    const char *mount, *quota_file, *period_file;
    int period_word;
} layout;

static const layout version_1 = {"/cpu", "cpu.cfs_quota_us", "cpu.cfs_period_us", 0};
static const layout version_2 = {"", "cpu.max", "cpu.max", 1};

/* The number that so many words precede, or 0. */
static long number_in(const char *folder, const char *name, int word)
{
    char path[PATH_MAX], text[64], *rest = text;
    FILE *file = snprintf(path, sizeof path, "%s/%s", folder, name) < PATH_MAX ? fopen(path, "re") : NULL;
    long number = 0;

    if (!file)
        return 0;
    for (bool has_text = fgets(text, sizeof text, file); has_text && word >= 0; word--)
        number = strtol(rest, &rest, 10);
    fclose(file);
    return number;
}

/* A container may see the host's path for its group and have only that group mounted, so a missing folder is fine. */
static long least_limit(const layout *files, const char *root, const char *group)
{
    char folder[PATH_MAX];
    size_t mount_size = strlen(root) + strlen(files->mount);
    long least = INT_MAX;

    if (snprintf(folder, sizeof folder, "%s%s%s/", root, files->mount, strcmp(group, "/") ? group : "") >= PATH_MAX)
        return least;
    for (char *slash; (slash = strrchr(folder + mount_size, '/'));) {
        *slash = '\0';

        long quota = number_in(folder, files->quota_file, 0);
        long period = quota > 0 ? number_in(folder, files->period_file, files->period_word) : 0;

        if (period > 0)
            least = STW_MIN(least, (quota - 1) / period + 1);
    }
    return least;
}

/* Version 2 lists no controllers. */
static const layout *layout_of(char *controllers)
{
    if (!*controllers)
        return &version_2;
    while (controllers)
        if (strcmp(strsep(&controllers, ","), "cpu") == 0)
            return &version_1;
    return NULL;
}

int stw_cgroup_processors(const char *membership, const char *root)
{
    FILE *file = fopen(membership, "re");
    long least = INT_MAX;

    if (!file)
        return INT_MAX;
    for (char line[PATH_MAX]; fgets(line, sizeof line, file);) {
        char *rest = line;

        strsep(&rest, ":"); /* a line is NUMBER:CONTROLLERS:GROUP */

        char *controllers = strsep(&rest, ":"), *group = strsep(&rest, "\n");
        const layout *files = group ? layout_of(controllers) : NULL;
        long limit = files ? least_limit(files, root, group) : INT_MAX;

        least = STW_MIN(least, limit);
    }
    fclose(file);
    return (int)least;
}

int stw_available_processors(void)
{
    cpu_set_t allowed;
    bool has_mask = sched_getaffinity(0, sizeof allowed, &allowed) == 0; /* it holds only 1,024 */
    int processors = has_mask ? CPU_COUNT(&allowed) : (int)sysconf(_SC_NPROCESSORS_ONLN);
    int limit = stw_cgroup_processors("/proc/self/cgroup", "/sys/fs/cgroup");

    return STW_MIN(processors, limit);
}
