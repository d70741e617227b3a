#include <glib.h>
#include <sched.h>

#include "base/thread_pool.h"

enum {
  TASKS = 23,
  TEAM_SIZE = 3,
  CALLERS = 4,
  JOBS = 300
};

typedef struct {
  int runs[TASKS];
  gint busy[TEAM_SIZE];
} Tally;

static void
count_task (void *context, int task, int worker)
{
  Tally *tally = context;

  g_assert_cmpint (worker, <, TEAM_SIZE);
  g_assert_cmpint (g_atomic_int_add (&tally->busy[worker], 1), ==, 0);
  tally->runs[task]++;
  g_atomic_int_add (&tally->busy[worker], -1);
}

static gpointer
run_jobs (gpointer unused)
{
  Tally tally = { 0 };

  for (int job = 1; job <= JOBS; job++) {
    Team team;

    /* Letting go each time has the pool stop and start while others use it. */
    rlx_pool_acquire ();
    team = rlx_team_for (TEAM_SIZE, 1, 1);
    rlx_team_run (&team, TASKS, count_task, &tally);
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

static void
test_small_frames_use_one_thread (void)
{
  g_assert_cmpint (rlx_team_for (0, 320, 240).size, ==, 1);
}

static void
test_a_pinned_process_uses_one_thread (void)
{
  cpu_set_t before, one;

  CPU_ZERO (&one);
  CPU_SET (sched_getcpu (), &one);
  g_assert_no_errno (sched_getaffinity (0, sizeof before, &before));
  g_assert_no_errno (sched_setaffinity (0, sizeof one, &one));
  g_assert_cmpint (rlx_team_for (0, 3840, 2160).size, ==, 1);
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
  g_test_add_func ("/team/each-task-once", test_each_task_runs_once_with_a_worker_to_itself);
  g_test_add_func ("/team/small-frames", test_small_frames_use_one_thread);
  g_test_add_func ("/team/pinned", test_a_pinned_process_uses_one_thread);
  g_test_add_func ("/team/bands", test_bands_cover_the_rows);
  return g_test_run ();
}
