/* SPDX-License-Identifier: MIT */
/* The running mean of the picture, behind a motion gate. */
#pragma once

#include "scene/survey.h"

typedef struct Averager Averager;

Averager *rlx_averager_new (Arena *arena, const Compute *compute, Scene *scene);

/* Brings the frame's mean, cells, ages and due tiles up to date, in one pass over the source. */
void rlx_averager_run (
    Averager *averager, const Source *source, const Findings *findings, bool all_due);
