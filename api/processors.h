#pragma once

/* How many processors the process may use: those of its affinity mask, within its cgroups' limits. */
int stw_available_processors(void);

/* The least limit, rounded up, of the cgroups that `membership` lists and of those above them; INT_MAX for none.
 * `membership` is a file like /proc/self/cgroup, and `root` a folder like /sys/fs/cgroup. */
int stw_cgroup_processors(const char *membership, const char *root);
