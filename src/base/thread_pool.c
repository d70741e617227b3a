/* SPDX-License-Identifier: MIT */
#include "base/thread_pool.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <time.h>

#include <relax/relax.h>

#include "base/cores.h"

/* Less work than this does not repay waking a thread. */
#define PIXELS_PER_THREAD 150000
/* About what it takes to wake a thread, and longer than most steps between two passes. */
#define SPIN_NANOSECONDS 50000

typedef struct Job {
  struct Job *next;
  TaskFunc func;
  void *context;
  int first, end;   /* the tasks that nobody has taken */
  int seats, taken; /* for pool threads */
  atomic_uint helping;
} Job;

static struct {
  pthread_mutex_t life; /* guards `users`, and is held while threads stop */
  int users;

  pthread_mutex_t lock; /* guards the rest */
  pthread_cond_t posted, finished;
  Job *jobs;
  atomic_uint posts;
  bool stopping;
  int n_threads;
  pthread_t threads[RELAX_MAX_THREADS];
} pool = {
  .life = PTHREAD_MUTEX_INITIALIZER,
  .lock = PTHREAD_MUTEX_INITIALIZER,
  .posted = PTHREAD_COND_INITIALIZER,
  .finished = PTHREAD_COND_INITIALIZER,
};

static int64_t
nanoseconds (void)
{
  struct timespec now;

  clock_gettime (CLOCK_MONOTONIC, &now);
  return (int64_t) now.tv_sec * 1000000000 + now.tv_nsec;
}

/* Holders keep the lock for a few instructions, far less than a sleep would cost. */
static void
lock_pool (void)
{
  for (int attempt = 0; attempt < 256; attempt++) {
    if (pthread_mutex_trylock (&pool.lock) == 0)
      return;
  }
  pthread_mutex_lock (&pool.lock);
}

/* With the lock held, waits for `value` to change. */
static void
await_change (const atomic_uint *value, pthread_cond_t *signal)
{
  const unsigned old = *value;
  const int64_t deadline = nanoseconds () + SPIN_NANOSECONDS;

  pthread_mutex_unlock (&pool.lock);
  while (*value == old && nanoseconds () < deadline)
    sched_yield ();
  lock_pool ();
  while (*value == old)
    pthread_cond_wait (signal, &pool.lock);
}

/* With the lock held. The caller works from the top of the frame and its helpers from the bottom,
 * so rows tend to stay in one core's cache from pass to pass. */
static void
drain (Job *job, int worker)
{
  while (job->first < job->end) {
    const int task = worker == 0 ? job->first++ : --job->end;

    pthread_mutex_unlock (&pool.lock);
    job->func (job->context, task, worker);
    lock_pool ();
  }
}

static void *
serve (void *unused)
{
#ifdef __linux__
  pthread_setname_np (pthread_self (), "relax-worker");
#endif
  lock_pool ();
  while (!pool.stopping) {
    Job *job = pool.jobs;

    while (job && (job->taken == job->seats || job->first == job->end))
      job = job->next;
    if (!job) {
      await_change (&pool.posts, &pool.posted);
      continue;
    }
    job->helping++;
    drain (job, ++job->taken);
    job->helping--;
    pthread_cond_broadcast (&pool.finished);
  }
  pthread_mutex_unlock (&pool.lock);
  return unused;
}

static void
before_fork (void)
{
  pthread_mutex_lock (&pool.life);
  pthread_mutex_lock (&pool.lock);
}

static void
after_fork (void)
{
  pthread_mutex_unlock (&pool.lock);
  pthread_mutex_unlock (&pool.life);
}

/* The child has none of the threads, so nobody waits and no job has a caller. */
static void
after_fork_in_child (void)
{
  pool.n_threads = 0;
  pool.jobs = NULL;
  pthread_cond_init (&pool.posted, NULL);
  pthread_cond_init (&pool.finished, NULL);
  after_fork ();
}

__attribute__ ((constructor)) static void
guard_forks (void)
{
  pthread_atfork (before_fork, after_fork, after_fork_in_child);
}

void
rlx_pool_acquire (void)
{
  pthread_mutex_lock (&pool.life);
  pool.users++;
  pthread_mutex_unlock (&pool.life);
}

void
rlx_pool_release (void)
{
  pthread_mutex_lock (&pool.life);
  if (--pool.users == 0) {
    lock_pool ();
    pool.stopping = true;
    pool.posts++;
    pthread_cond_broadcast (&pool.posted);
    pthread_mutex_unlock (&pool.lock);
    for (; pool.n_threads > 0; pool.n_threads--)
      pthread_join (pool.threads[pool.n_threads - 1], NULL);
    pool.stopping = false;
  }
  pthread_mutex_unlock (&pool.life);
}

Workers
rlx_workers_new (void)
{
  return (Workers){ .count = 1, .capacity = min_int (rlx_count_cores (), RELAX_MAX_THREADS) };
}

void
rlx_workers_choose (Workers *workers, int n_threads, int width, int height)
{
  workers->count =
      n_threads ? n_threads : clamp_int (width * height / PIXELS_PER_THREAD, 1, workers->capacity);
}

/* With the lock held. A thread that fails to start only leaves more for the caller to do. */
static void
start_threads (int count)
{
  while (pool.n_threads < count &&
         pthread_create (&pool.threads[pool.n_threads], NULL, serve, NULL) == 0)
    pool.n_threads++;
}

void
rlx_workers_run (const Workers *workers, int tasks, TaskFunc func, void *context)
{
  Job job = {
    .func = func, .context = context, .end = tasks, .seats = workers_in_use (workers) - 1
  };
  Job **link;

  if (job.seats == 0 || tasks == 1) {
    for (int task = 0; task < tasks; task++)
      func (context, task, 0);
    return;
  }

  lock_pool ();
  start_threads (job.seats);
  job.next = pool.jobs;
  pool.jobs = &job;
  pool.posts++;
  pthread_cond_broadcast (&pool.posted);
  drain (&job, 0);
  while (job.helping)
    await_change (&job.helping, &pool.finished);
  for (link = &pool.jobs; *link != &job;)
    link = &(*link)->next;
  *link = job.next;
  pthread_mutex_unlock (&pool.lock);
}

Band
rlx_band (int rows, int multiple, int index, int parts)
{
  const int units = divide_up (rows, multiple);

  return (Band){ min_int (units * index / parts * multiple, rows),
    min_int (units * (index + 1) / parts * multiple, rows) };
}
