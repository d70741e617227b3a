/* SPDX-License-Identifier: MIT */
/* Fork and join, on one pool of threads that every engine in the process shares. */
#pragma once

#include "base/plane.h"

/* `worker` is below the capacity and no two running tasks share it: it indexes scratch memory.
 * Tasks may not wait for each other, since the caller may end up running them all. */
typedef void (*TaskFunc) (void *context, int task, int worker);

typedef struct {
  int count;    /* how many are asked for, the caller included; may change between frames */
  int capacity; /* how many need scratch memory; fixed for an engine's life */
} Workers;

/* Every `worker` of the next run is below this. */
static inline int
workers_in_use (const Workers *workers)
{
  return min_int (workers->count, workers->capacity);
}

/* Each engine holds the pool for its lifetime; the last to let go stops the threads. */
void rlx_pool_acquire (void);
void rlx_pool_release (void);

/* One worker, with the capacity for as many as the process has cores. */
Workers rlx_workers_new (void);

/* `n_threads` of 0 takes the cores that a frame of this size can keep busy. */
void rlx_workers_choose (Workers *workers, int n_threads, int width, int height);

/* Returns when tasks 0 to `tasks` - 1 have run. */
void rlx_workers_run (const Workers *workers, int tasks, TaskFunc func, void *context);

/* Part `index` of `rows` rows cut into `parts`, at multiples of `multiple`. It may be empty. */
Band rlx_band (int rows, int multiple, int index, int parts);
