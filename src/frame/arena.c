#include "frame/arena.h"

#include <stdint.h>
#include <stdlib.h>

#include "simd/isa.h"

struct ArenaBlock {
  ArenaBlock *next;
};

void *
rlx_arena_alloc (Arena *arena, size_t count, size_t size)
{
  ArenaBlock *block = arena->failed ? NULL : calloc (1, count * size + MAX_VECTOR_BYTES);

  if (!block) {
    arena->failed = true;
    return NULL;
  }
  block->next = arena->blocks;
  arena->blocks = block;
  /* calloc aligns to more than the header's size, so the gap always holds the header. */
  return (char *) block + (MAX_VECTOR_BYTES - (uintptr_t) block % MAX_VECTOR_BYTES);
}

void
rlx_arena_clear (Arena *arena)
{
  while (arena->blocks) {
    ArenaBlock *next = arena->blocks->next;

    free (arena->blocks);
    arena->blocks = next;
  }
  arena->failed = false;
}
