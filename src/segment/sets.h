/* SPDX-License-Identifier: MIT */
/* Sets of up to 32 labels, or of other small numbers. */
#pragma once

#include "analysis/analyser.h"

static inline int
count_members (uint32_t set)
{
  return __builtin_popcount (set);
}

/* `count` is from 1 to 32. */
static inline uint32_t
all_below (int count)
{
  return UINT32_MAX >> (32 - count);
}

static inline bool
has_member (uint32_t set, int member)
{
  return set >> member & 1;
}

static inline int
first_of (uint32_t set)
{
  return __builtin_ctz (set);
}

static inline uint32_t
without_first (uint32_t set)
{
  return set & (set - 1);
}

static inline bool
is_contested (LabelSet live)
{
  return without_first (live) != 0;
}

/* Runs its statement with `member` as each member of a set in turn, lowest first. */
#define FOR_EACH(member, set)                                        \
  for (int (member) = 0, member##_rest = (int) (set);                \
       member##_rest && ((member) = first_of (member##_rest), true); \
       member##_rest = (int) without_first (member##_rest))
