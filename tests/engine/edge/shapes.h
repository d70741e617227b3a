/* SPDX-License-Identifier: MIT */
/* Scenes for the tests of lines, and measures of how whole the lines are. */
#pragma once

#include "grey.h"

/* Its rim is blurred by a Gaussian of `blur` pixels. */
Grey *shapes_soft_disc (
    int width, int height, double x, double y, double radius, double blur, int outside, int inside);

/* Lays a regular polygon over the middle of a picture. */
void shapes_polygon (Grey *grey, int corners, double radius, double turn, int value);

/* One frame through a new engine. */
Grey *shapes_detect (const Grey *input, const RelaxSettings *settings, RelaxOutput output);

/* Edge pixels with one neighbour or none. */
int shapes_loose_ends (const Grey *edges);

/* Whether a fill from a pixel stays clear of the picture's border. */
bool shapes_encloses (const Grey *edges, int x, int y);
