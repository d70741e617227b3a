/* SPDX-License-Identifier: MIT */
/* Follows things from frame to frame, so that each keeps its id. */
#pragma once

#include "geometry/regions/blobs.h"

typedef struct Tracker Tracker;

/* A blob or a piece of one, and whose it is. */
typedef struct {
  const Blob *blob;
  uint64_t id;
  int age;
} Sighting;

/* `last_id` outlives it, and counts the ids given. */
Tracker *rlx_tracker_new (Arena *arena, uint64_t *last_id);

void rlx_tracker_forget (Tracker *tracker);

/* Returns what is seen in this frame, which lasts until the next. */
const Sighting *rlx_tracker_follow (
    Tracker *tracker, const Scene *scene, BlobFinder *finder, const BlobList *blobs, int *count);
