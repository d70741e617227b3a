/* SPDX-License-Identifier: MIT */
/* Finds the blocks that move otherwise than the camera says, from coarse to fine. */
#pragma once

#include "scene/camera.h"

typedef struct SubjectFinder SubjectFinder;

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

/* Offers each block of a band that has a motion of its own, as some tiles, to `use`. That returns
 * whether it had a use for it; if so, the subject is taken to go on as it did in the next frame. */
typedef bool (*SubjectFunc) (const void *context, Rect tiles, Displacement offset);
void rlx_subjects_offer (
    const SubjectFinder *finder, int band, SubjectFunc use, const void *context);
