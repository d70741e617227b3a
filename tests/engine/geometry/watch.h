/* SPDX-License-Identifier: MIT */
/* An engine that reports regions, and what it said of the last frame. */
#pragma once

#include "grey.h"

typedef struct {
  RelaxEngine *engine;
  RelaxSettings settings; /* applied before each frame */
  Grey *labels;
  RelaxStats stats;
  const RelaxRegion *regions;
  const RelaxPoint *points;
  int count, n_points;
} Watch;

Watch *watch_new (void);
void watch_free (Watch *watch);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Watch, watch_free)

/* Gives classes at 40, 120 and 200, so that a clean picture of those has known labels. */
void watch_give_means (Watch *watch);

void watch_image (Watch *watch, const RelaxImage *image);
void watch_show (Watch *watch, const Grey *picture);

/* The region with its centre within `reach` of a place; NULL unless there is exactly one. */
const RelaxRegion *watch_find (const Watch *watch, double x, double y, double reach);
