/* SPDX-License-Identifier: MIT */
/* Runs the U-net of model.h, from a picture's features to the log-odds of its outlines. */
#pragma once

#include "edge/evidence/outlines/features.h"

#define LOG_ODDS_ONE 256 /* odds of e to 1 */

typedef struct Net Net;

/* For pictures of this size. The caller checks the arena. */
Net *rlx_net_new (Arena *arena, const Compute *compute, int width, int height, int n_planes);

/* `log_odds` has half the picture's size. Its rows are left extended. */
void rlx_net_run (Net *net, const NetPicture *picture, const Plane *log_odds);
