/* SPDX-License-Identifier: MIT */
#include <glib.h>
#include <sched.h>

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

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/thread-pool/each-task-once", test_each_task_runs_once_with_a_worker_to_itself);
  g_test_add_func ("/thread-pool/small-frames", test_small_frames_use_one_thread);
  g_test_add_func ("/thread-pool/pinned", test_a_pinned_process_uses_one_thread);
  g_test_add_func ("/thread-pool/bands", test_bands_cover_the_rows);
  return g_test_run ();
}
