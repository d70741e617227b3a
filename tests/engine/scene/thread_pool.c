/* SPDX-License-Identifier: MIT */
#include <ftw.h>
#include <glib.h>
#include <pthread.h>
#include <sched.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/cores.h"
#include "base/thread_pool.h"

enum {
  TASKS = 23,
  N_WORKERS = 3,
  CALLERS = 4,
  JOBS = 300
};

typedef struct {
  int runs[TASKS];
  gint busy[N_WORKERS];
} Tally;

static void
count_task (void *context, int task, int worker)
{
  Tally *tally = context;

  g_assert_cmpint (worker, <, N_WORKERS);
  g_assert_cmpint (g_atomic_int_add (&tally->busy[worker], 1), ==, 0);
  tally->runs[task]++;
  g_atomic_int_add (&tally->busy[worker], -1);
}

static gpointer
run_jobs (gpointer unused)
{
  Tally tally = { 0 };

  for (int job = 1; job <= JOBS; job++) {
    Workers workers = rlx_workers_new ();

    /* Letting go each time has the pool stop and start while others use it. */
    rlx_pool_acquire ();
    rlx_workers_choose (&workers, N_WORKERS, 1, 1);
    rlx_workers_run (&workers, TASKS, count_task, &tally);
    rlx_pool_release ();
    for (int task = 0; task < TASKS; task++)
      g_assert_cmpint (tally.runs[task], ==, job);
  }
  return unused;
}

static void
test_each_task_runs_once_with_a_worker_to_itself (void)
{
  GThread *callers[CALLERS];

  for (int i = 0; i < CALLERS; i++)
    callers[i] = g_thread_new ("caller", run_jobs, NULL);
  for (int i = 0; i < CALLERS; i++)
    g_thread_join (callers[i]);
}

static int
workers_for (int width, int height)
{
  Workers workers = rlx_workers_new ();

  rlx_workers_choose (&workers, 0, width, height);
  return workers.count;
}

static void
test_small_frames_use_one_thread (void)
{
  g_assert_cmpint (workers_for (320, 240), ==, 1);
}

static void
test_a_pinned_process_uses_one_thread (void)
{
  cpu_set_t before, one;

  CPU_ZERO (&one);
  CPU_SET (sched_getcpu (), &one);
  g_assert_no_errno (sched_getaffinity (0, sizeof before, &before));
  g_assert_no_errno (sched_setaffinity (0, sizeof one, &one));
  g_assert_cmpint (workers_for (3840, 2160), ==, 1);
  g_assert_no_errno (sched_setaffinity (0, sizeof before, &before));
}

static void
test_bands_cover_the_rows (void)
{
  for (int rows = 1; rows < 100; rows++) {
    for (int parts = 1; parts < 9; parts++) {
      int end = 0;

      for (int part = 0; part < parts; part++) {
        const Band band = rlx_band (rows, 16, part, parts);

        g_assert_cmpint (band.first, ==, end);
        g_assert_true (band.end % 16 == 0 || band.end == rows);
        end = band.end;
      }
      g_assert_cmpint (end, ==, rows);
    }
  }
}

#define HANG_SECONDS 60
#define FORKS 200

typedef struct {
  gint arrived;
  char helper_name[16];
} Meeting;

/* Unlike a real task, this waits for the other, so it returns only if a second thread works. */
static void
meet (void *context, G_GNUC_UNUSED int task, int worker)
{
  Meeting *meeting = context;

  if (worker > 0)
    pthread_getname_np (pthread_self (), meeting->helper_name, sizeof meeting->helper_name);
  g_atomic_int_inc (&meeting->arrived);
  while (g_atomic_int_get (&meeting->arrived) < 2)
    g_usleep (100);
}

static gboolean
hire_two (Workers *workers)
{
  *workers = rlx_workers_new ();
  rlx_workers_choose (workers, 2, 1, 1);
  if (workers->capacity < 2)
    g_test_skip ("needs two cores");
  return workers->capacity >= 2;
}

static void
test_threads_are_named (void)
{
  Meeting meeting = { 0 };
  Workers workers;

  if (!hire_two (&workers))
    return;
  rlx_pool_acquire ();
  rlx_workers_run (&workers, 2, meet, &meeting);
  rlx_pool_release ();
  g_assert_cmpstr (meeting.helper_name, ==, "relax-worker");
}

static gint keep_busy;

static gpointer
run_jobs_until_told (gpointer workers)
{
  Tally tally = { 0 };

  while (g_atomic_int_get (&keep_busy))
    rlx_workers_run (workers, TASKS, count_task, &tally);
  return NULL;
}

static void
test_a_forked_child_has_a_working_pool (void)
{
  Workers workers;
  GThread *busy;

  if (!hire_two (&workers))
    return;
  if (!CAN_THREAD_AFTER_FORK) {
    g_test_skip ("sanitizers and emulators cannot start threads after a fork");
    return;
  }
  rlx_pool_acquire ();
  g_atomic_int_set (&keep_busy, TRUE);
  busy = g_thread_new ("busy", run_jobs_until_told, &workers);
  for (int i = 0; i < FORKS; i++) {
    const pid_t child = fork ();
    int status;

    if (child == 0) {
      alarm (HANG_SECONDS);
      rlx_workers_run (&workers, 2, meet, &(Meeting){ 0 });
      rlx_pool_release ();
      _exit (0);
    }
    g_assert_cmpint (waitpid (child, &status, 0), ==, child);
    g_assert_cmpint (status, ==, 0);
  }
  g_atomic_int_set (&keep_busy, FALSE);
  g_thread_join (busy);
  rlx_pool_release ();
}

static const struct {
  const char *membership;
  const char *files[4][2];
  int cores;
} quotas[] = {
  { "0::/\n", { { "cpu.max", "200000 100000\n" } }, 2 },
  { "0::/\n", { { "cpu.max", "max 100000\n" } }, INT_MAX },
  { "0::/a/b\n", { { "a/b/cpu.max", "max 100000\n" }, { "a/cpu.max", "250000 100000\n" } }, 3 },
  { "0::/a/b\n", { { "a/b/cpu.max", "1000 100000\n" }, { "a/cpu.max", "800000 100000\n" } }, 1 },
  { "3:cpuset:/a\n2:cpuacct,cpu:/docker/unseen\n0::/\n",
      { { "cpu/cpu.cfs_quota_us", "200000\n" }, { "cpu/cpu.cfs_period_us", "50000\n" },
          { "cpu/a/cpu.cfs_quota_us", "1\n" }, { "cpu/a/cpu.cfs_period_us", "1\n" } },
      4 },
  { "1:cpu:/\n", { { "cpu/cpu.cfs_quota_us", "-1\n" }, { "cpu/cpu.cfs_period_us", "100000\n" } },
      INT_MAX },
  { "rubbish\n\n0::/\n", { { "cpu.max", "100000 0\n" } }, INT_MAX },
};

static void
write_file (const char *folder, const char *name, const char *text)
{
  g_autofree char *path = g_build_filename (folder, name, NULL),
                  *parent = g_path_get_dirname (path);

  g_assert_no_errno (g_mkdir_with_parents (parent, 0700));
  g_assert_true (g_file_set_contents_full (path, text, -1, G_FILE_SET_CONTENTS_NONE, 0600, NULL));
}

static int
remove_entry (const char *path, G_GNUC_UNUSED const struct stat *status, G_GNUC_UNUSED int type,
    G_GNUC_UNUSED struct FTW *place)
{
  return remove (path);
}

static void
test_quotas (void)
{
  for (guint i = 0; i < G_N_ELEMENTS (quotas); i++) {
    g_autofree char *mount = g_dir_make_tmp ("cgroup-XXXXXX", NULL);
    g_autofree char *membership = g_build_filename (mount, "membership", NULL);

    g_assert_cmpint (rlx_quota_in_cores (membership, mount), ==, INT_MAX);
    write_file (mount, "membership", quotas[i].membership);
    for (guint j = 0; j < G_N_ELEMENTS (quotas[i].files) && quotas[i].files[j][0]; j++)
      write_file (mount, quotas[i].files[j][0], quotas[i].files[j][1]);
    g_assert_cmpint (rlx_quota_in_cores (membership, mount), ==, quotas[i].cores);
    g_assert_no_errno (nftw (mount, remove_entry, 4, FTW_DEPTH | FTW_PHYS));
  }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/thread-pool/each-task-once", test_each_task_runs_once_with_a_worker_to_itself);
  g_test_add_func ("/thread-pool/small-frames", test_small_frames_use_one_thread);
  g_test_add_func ("/thread-pool/pinned", test_a_pinned_process_uses_one_thread);
  g_test_add_func ("/thread-pool/bands", test_bands_cover_the_rows);
  g_test_add_func ("/thread-pool/named", test_threads_are_named);
  g_test_add_func ("/thread-pool/fork", test_a_forked_child_has_a_working_pool);
  g_test_add_func ("/thread-pool/quotas", test_quotas);
  return g_test_run ();
}
