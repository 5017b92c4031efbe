#define _GNU_SOURCE
#include <ftw.h>
#include <limits.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "api/processors.h"
#include "kernel/base/arena.h"

#include <cmocka.h>

typedef struct {
    const char *path, *text;
} file;

static void put(stw_arena *arena, const char *root, file each)
{
    char *path = stw_format(arena, "%s/%s", root, each.path);

    for (char *slash = path + strlen(root); (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = '\0';
        mkdir(path, S_IRWXU);
    }

    FILE *stream = fopen(path, "w");

    assert_non_null(stream);
    fputs(each.text, stream);
    fclose(stream);
}

static int erase(const char *path, const struct stat *status, int sort, struct FTW *walk)
{
    (void)status, (void)sort, (void)walk;
    return remove(path);
}

/* The files end with an empty one. */
static int limit_with(const char *membership, const file *files)
{
    char root[] = "/tmp/cgroups-XXXXXX";
    stw_arena arena = {0};

    assert_non_null(mkdtemp(root));
    put(&arena, root, (file){"membership", membership});
    for (; files->path; files++)
        put(&arena, root, *files);

    int limit = stw_cgroup_processors(stw_format(&arena, "%s/membership", root), root);

    nftw(root, erase, 8, FTW_DEPTH);
    stw_arena_release(&arena);
    return limit;
}

static void version_2_has_the_least_limit_on_the_way_up(void **state)
{
    static const file host[] = {{"pods/cpu.max", "800000 100000\n"},
                                {"pods/a/cpu.max", "250000 100000\n"},
                                {"pods/a/main/cpu.max", "max 100000\n"},
                                {0}};

    (void)state;
    assert_int_equal(limit_with("0::/pods/a/main\n", host), 3);
    assert_int_equal(limit_with("0::/pods/b\n", host), 8);
    assert_int_equal(limit_with("0::/\n", host), INT_MAX);
    assert_int_equal(limit_with("0::/\n", (file[]){{"cpu.max", "5000 100000\n"}, {0}}), 1);
}

static void version_1_is_read_on_a_host_and_in_a_container(void **state)
{
    static const char membership[] = "3:cpuset:/other\n2:cpu,cpuacct:/docker/a\n0::/\n";
    static const file container[] = {{"cpu/cpu.cfs_quota_us", "200000\n"}, {"cpu/cpu.cfs_period_us", "50000\n"}, {0}};
    static const file host[] = {{"cpu/cpu.cfs_quota_us", "-1\n"},
                                {"cpu/cpu.cfs_period_us", "100000\n"},
                                {"cpu/docker/a/cpu.cfs_quota_us", "150000\n"},
                                {"cpu/docker/a/cpu.cfs_period_us", "100000\n"},
                                {"cpu/other/cpu.cfs_quota_us", "100000\n"},
                                {"cpu/other/cpu.cfs_period_us", "100000\n"},
                                {0}};

    (void)state;
    assert_int_equal(limit_with(membership, container), 4);
    assert_int_equal(limit_with(membership, host), 2);
    assert_int_equal(limit_with("2:cpu:/\n", host), INT_MAX);
    assert_int_equal(limit_with("nonsense\n", container), INT_MAX);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(version_2_has_the_least_limit_on_the_way_up),
        cmocka_unit_test(version_1_is_read_on_a_host_and_in_a_container),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
