/* SPDX-License-Identifier: MIT */
/* Finds the blocks that move otherwise than the camera says, from coarse to fine. */
#pragma once

#include "scene/camera.h"

typedef struct SubjectFinder SubjectFinder;

typedef struct {
  bool is_own;         /* the block has a motion of its own */
  bool is_poor;        /* that, or the camera's, leaves much of it unexplained */
  Displacement offset; /* in pixels */
} BlockMotion;

/* Keeps both pointers. */
SubjectFinder *rlx_subject_finder_new (
    Arena *arena, const PicturePair *pair, const CameraMotion *camera);

void rlx_subjects_forget (SubjectFinder *finder);

/* The frame is searched in independent bands of this many rows of tiles. */
#define SUBJECT_BAND_TILES ((BLOCK_SIDE << SCALE_SIXTEENTH) / TILE_HEIGHT)

/* A quick look, which comes first. Returns the share of the whole picture that lies in this band
 * and that the camera does not explain. */
float rlx_subjects_look (SubjectFinder *finder, int band);

void rlx_subjects_search (SubjectFinder *finder, int band);

/* The block that a tile lies in. The caller clears `is_own` if it finds no use for the motion; a
 * subject that keeps it is taken to go on as it did in the next frame. */
BlockMotion *rlx_subjects_at (const SubjectFinder *finder, int tile_x, int tile_y);
