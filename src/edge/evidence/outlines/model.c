/* SPDX-License-Identifier: MIT */
#include "edge/evidence/outlines/model.h"

/* The numbers are kept out of this file, since clang-format runs out of memory on them. */
const NetLevel rlx_net_levels[NET_LEVELS] = {
#include "edge/evidence/outlines/weights.inc"
};
