/* SPDX-License-Identifier: MIT */
/* Pairs tracks with the blobs that lie where they are expected. */
#pragma once

#include "geometry/regions/track.h"

typedef struct BlobMatcher BlobMatcher;

BlobMatcher *rlx_blob_matcher_new (Arena *arena);

/* Sets each track's blob and each blob's track, or NO_BLOB and NO_TRACK. */
void rlx_blobs_match (BlobMatcher *matcher, const Scene *scene, const Track *tracks, int n_tracks,
    const BlobList *blobs, int *blob_of, int *track_of);
