/* SPDX-License-Identifier: MIT */
/* How many threads this process can keep running at once. */
#pragma once

/* The cores that it may run on, but no more than its container's share of time fills. */
int rlx_count_cores (void);

/* The tightest CPU quota of the control groups that `membership` lists, as /proc/self/cgroup does,
 * and of their parents under `mount`. In cores, rounded up; INT_MAX if there is none. */
int rlx_quota_in_cores (const char *membership, const char *mount);
