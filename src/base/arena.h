/* SPDX-License-Identifier: MIT */
/* Memory that lives as long as a stream's geometry, so that frames allocate nothing. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef struct ArenaBlock ArenaBlock;

typedef struct {
  ArenaBlock *blocks;
  size_t n_blocks;
  bool failed; /* stays set, so a run of allocations needs one check at its end */
} Arena;

/* Zeroed and aligned for any vector; NULL on failure. Pages cost nothing until touched. */
void *rlx_arena_alloc (Arena *arena, size_t count, size_t size);

void rlx_arena_clear (Arena *arena);
