/* The processor time that a container or a service manager allows this process. */
#pragma once

/* The tightest quota of the process's cgroup and those above it, in version 1 or 2, as a percentage
 * of one core. INT_MAX if there is none. /proc and /sys are looked for under `root`, which is ""
 * outside tests. */
int sp_cpu_quota_percent(const char *root);
