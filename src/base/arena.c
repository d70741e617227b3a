/* SPDX-License-Identifier: MIT */
#include "base/arena.h"

#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>

#include "base/simd/isa.h"

#define PAGE_BYTES 4096
#define HUGE_PAGE_BYTES ((size_t) 2 << 20)
#define STAGGER_BYTES (5 * MAX_VECTOR_BYTES)

struct ArenaBlock {
  ArenaBlock *next;
};

/* Walking down a large plane touches a new page on every row. */
static void
prefer_huge_pages (void *memory, size_t size)
{
#ifdef MADV_HUGEPAGE
  const size_t lead = -(uintptr_t) memory % HUGE_PAGE_BYTES;

  if (size >= lead + HUGE_PAGE_BYTES)
    madvise (
        (char *) memory + lead, (size - lead) / HUGE_PAGE_BYTES * HUGE_PAGE_BYTES, MADV_HUGEPAGE);
#endif
}

void *
rlx_arena_alloc (Arena *arena, size_t count, size_t size)
{
  /* Large blocks all start at one offset in a page. Staggered, those that are walked together do
   * not compete for one cache set. */
  const size_t stagger = arena->n_blocks++ * STAGGER_BYTES % PAGE_BYTES;
  ArenaBlock *block = arena->failed ? NULL : calloc (1, count * size + stagger + MAX_VECTOR_BYTES);

  if (!block) {
    arena->failed = true;
    return NULL;
  }
  prefer_huge_pages (block, count * size);
  block->next = arena->blocks;
  arena->blocks = block;
  /* calloc aligns to more than the header's size, so the gap always holds the header. */
  return (char *) block + stagger + (MAX_VECTOR_BYTES - (uintptr_t) block % MAX_VECTOR_BYTES);
}

void
rlx_arena_clear (Arena *arena)
{
  while (arena->blocks) {
    ArenaBlock *next = arena->blocks->next;

    free (arena->blocks);
    arena->blocks = next;
  }
  *arena = (Arena){ 0 };
}
