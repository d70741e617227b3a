/* SPDX-License-Identifier: MIT */
/* The scene layer on its own, for tests of what lies behind the public API. */
#pragma once

#include "grey.h"
#include "scene/builder.h"

typedef struct {
  Arena arena;
  Compute compute;
  SceneBuilder *builder;
  const Scene *scene;
  RelaxSettings settings;
} Rig;

Rig *rig_new (int width, int height, Isa isa);
void rig_free (Rig *rig);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Rig, rig_free)

void rig_show (Rig *rig, const Grey *picture);

/* The mean of a plane's samples in an area of it. */
double plane_mean_in (const Plane *plane, Rect area);
double plane_mean (const Plane *plane);

void assert_same_planes (const Plane *a, const Plane *b);

/* The root mean square of the picture's difference from a grey one, in levels. */
double rig_error (const Rig *rig, const Grey *clean, Rect area);

/* Adds a test for each instruction set that can run here, which it receives as GINT_TO_POINTER().
 */
void rig_add_for_each_isa (const char *path, GTestDataFunc test);
