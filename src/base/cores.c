/* SPDX-License-Identifier: MIT */
#include "base/cores.h"

#include <limits.h>
#include <math.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/plane.h"

/* Reads up to two numbers from a file. Those that are missing, or the word "max", read as 0. */
static void
read_numbers (const char *folder, const char *name, long long numbers[2])
{
  char path[2 * PATH_MAX], text[64] = "", *rest;
  FILE *file;

  snprintf (path, sizeof path, "%s/%s", folder, name);
  file = fopen (path, "re");
  if (file) {
    text[fread (text, 1, sizeof text - 1, file)] = '\0';
    fclose (file);
  }
  numbers[0] = strtoll (text, &rest, 10);
  numbers[1] = strtoll (rest, NULL, 10);
}

static int
group_quota (const char *folder, bool version_2)
{
  long long quota[2], period[2];

  read_numbers (folder, version_2 ? "cpu.max" : "cpu.cfs_quota_us", quota);
  if (version_2)
    period[0] = quota[1];
  else
    read_numbers (folder, "cpu.cfs_period_us", period);
  if (quota[0] <= 0 || period[0] <= 0)
    return INT_MAX;
  return (int) fmin (ceil ((double) quota[0] / (double) period[0]), INT_MAX);
}

/* A container may see only its own group, at the top, and a longer path that leads nowhere. */
static int
lineage_quota (const char *mount, char *group, bool version_2)
{
  int cores = INT_MAX;

  for (char *end = group + strlen (group); end; end = strrchr (group, '/')) {
    char folder[PATH_MAX];

    *end = '\0';
    snprintf (folder, sizeof folder, "%s%s%s", mount, version_2 ? "" : "/cpu", group);
    cores = min_int (cores, group_quota (folder, version_2));
  }
  return cores;
}

static bool
controls_cpu (char *controllers)
{
  while (controllers) {
    if (strcmp (strsep (&controllers, ","), "cpu") == 0)
      return true;
  }
  return false;
}

int
rlx_quota_in_cores (const char *membership, const char *mount)
{
  FILE *file = fopen (membership, "re");
  char line[PATH_MAX];
  int cores = INT_MAX;

  if (!file)
    return cores;
  /* Each is ID:CONTROLLERS:GROUP, with no controllers in version 2. */
  while (fgets (line, sizeof line, file)) {
    char *group = line, *controllers;

    line[strcspn (line, "\n")] = '\0';
    strsep (&group, ":");
    controllers = strsep (&group, ":");
    if (group && (!*controllers || controls_cpu (controllers)))
      cores = min_int (cores, lineage_quota (mount, group, !*controllers));
  }
  fclose (file);
  return cores;
}

static int
count_allowed (void)
{
#ifdef CPU_COUNT
  cpu_set_t allowed;

  if (sched_getaffinity (0, sizeof allowed, &allowed) == 0)
    return CPU_COUNT (&allowed);
#endif
  return (int) sysconf (_SC_NPROCESSORS_ONLN);
}

int
rlx_count_cores (void)
{
  return max_int (
      min_int (count_allowed (), rlx_quota_in_cores ("/proc/self/cgroup", "/sys/fs/cgroup")), 1);
}
