/* SPDX-License-Identifier: MIT */
/* The features and the net of evidence=outlines, a sample at a time. */
#pragma once

#include "edge/evidence/outlines/features.h"

/* The log-odds, in the arena. */
Plane oracle_log_odds (Arena *arena, const NetPicture *picture, int n_planes);
