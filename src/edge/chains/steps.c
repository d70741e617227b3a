/* SPDX-License-Identifier: MIT */
#include "edge/chains/steps.h"

#include <stdlib.h>

/* From one point to the next, in sectors: a right angle, and less across a gap. */
#define SHARPEST_TURN 4
#define SHARPEST_FAR_TURN 2

/* For a heading to the right and a little down: nearly level, then slanted. Where a slanted ridge
 * is a staircase, the step that leaves no stair behind comes first. */
static const Step level_steps[2][N_STEPS] = {
  { { 1, 0 }, { 1, 1 }, { 1, -1 }, { 0, 1 }, { 0, -1 }, { 2, 0 }, { 2, 1 }, { 2, -1 }, { 2, 2 },
      { 1, 2 } },
  { { 1, 0 }, { 0, 1 }, { 1, 1 }, { 1, -1 }, { -1, 1 }, { 2, 1 }, { 1, 2 }, { 2, 2 }, { 2, 0 },
      { 0, 2 } },
};

/* Counted round the compass. */
static int
bearing (int sector)
{
  const int slanted = (sector & SECTOR_SLANTED) != 0;
  const int in_quarter = sector & SECTOR_UPRIGHT ? slanted : 3 - slanted;
  const int in_half = sector & SECTOR_LEFTWARD ? N_SECTORS / 2 - 1 - in_quarter : in_quarter;

  return sector & SECTOR_UPWARD ? N_SECTORS - 1 - in_half : in_half;
}

static uint32_t
followers (int sector, int sharpest_turn)
{
  uint32_t bits = 0;

  for (int other = 0; other < N_SECTORS; other++) {
    const int turn = abs (bearing (other) - bearing (sector));

    bits |= (uint32_t) (min_int (turn, N_SECTORS - turn) <= sharpest_turn) << (CANDIDATE | other);
  }
  return bits;
}

/* A right angle would be as good one way as the other. */
static Followers
either_way (int sector)
{
  const uint32_t reversed = followers (sector ^ SECTOR_REVERSED, SHARPEST_TURN - 1);

  return (Followers){ followers (sector, SHARPEST_TURN - 1) | reversed,
    followers (sector, SHARPEST_FAR_TURN) | followers (sector ^ SECTOR_REVERSED, SHARPEST_FAR_TURN),
    reversed };
}

void
rlx_headings_build (Heading headings[N_SECTORS], bool sides)
{
  for (int sector = 0; sector < N_SECTORS; sector++) {
    /* With the brighter side on the right. */
    const int right = sector & SECTOR_UPWARD ? -1 : 1, down = sector & SECTOR_LEFTWARD ? 1 : -1;
    const bool upright = sector & SECTOR_UPRIGHT;

    for (int i = 0; i < N_STEPS; i++) {
      const Step step = level_steps[(sector & SECTOR_SLANTED) != 0][i];

      headings[sector].steps[i] = (Step){ (int8_t) (right * (upright ? step.y : step.x)),
        (int8_t) (down * (upright ? step.x : step.y)) };
    }
    headings[sector].followers = sides ? (Followers){ followers (sector, SHARPEST_TURN),
      followers (sector, SHARPEST_FAR_TURN), 0 }
                                       : either_way (sector);
  }
}
