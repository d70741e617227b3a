/* SPDX-License-Identifier: MIT */
/* Where a chain goes next from a candidate. */
#pragma once

#include "edge/common.h"

/* A candidate's byte; other samples are 0. The four low bits are its sector of the compass. */
#define SECTOR_LEFTWARD 0x01 /* the picture gets brighter that way */
#define SECTOR_UPWARD 0x02
#define SECTOR_UPRIGHT 0x04 /* the edge is nearer upright than level */
#define SECTOR_SLANTED 0x08 /* and nearer a diagonal than either */
#define SECTOR_REVERSED (SECTOR_LEFTWARD | SECTOR_UPWARD) /* turns a sector round */
#define N_SECTORS 16
#define CANDIDATE 0x10
#define CANDIDATE_ANCHOR 0x80 /* a chain is traced only if it has one */

#define AHEAD_STEPS 3 /* to the samples ahead */
#define NEAR_STEPS 5  /* with those to the sides */
#define N_STEPS 10    /* with those across a gap of one */

typedef struct {
  int8_t x, y;
} Step;

/* A bit for each value of a candidate's five low bits that may follow, next door or across
 * a gap. */
typedef struct {
  uint32_t near, far;
  uint32_t reversed; /* those that are turned round to follow */
} Followers;

/* For one sector. The steps are in order of preference; going backwards negates them. */
typedef struct {
  Step steps[N_STEPS];
  Followers followers;
} Heading;

/* Without `sides`, a sector says how a ridge lies but not which way it runs. */
void rlx_headings_build (Heading headings[N_SECTORS], bool sides);

static inline bool
may_follow (Followers followers, int step, unsigned code)
{
  return (step < NEAR_STEPS ? followers.near : followers.far) >> (code & 31) & 1;
}
