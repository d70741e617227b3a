/* SPDX-License-Identifier: MIT */
/* Test pictures in any format, and ways to compare what comes out. */
#pragma once

#include <gst/video/video.h>

#define SCENE_WIDTH 128
#define SCENE_HEIGHT 96
#define SCENE_NOISE 12.0 /* standard deviation in noisy_frame() */
#define FRAME_DURATION (GST_SECOND / 25)

/* Four shades as 0xRRGGBB: top left, top right, bottom left, bottom right. */
typedef guint32 Quarters[4];

extern const Quarters grey_quarters;

/* At 25 frames a second. */
GstVideoInfo video_info (GstVideoFormat format, int width, int height);

GstVideoInfo interlaced_info (
    GstVideoFormat format, GstVideoInterlaceMode mode, int width, int height);

/* Frame `index` of a stream. The noise is the same in red, green and blue, and seeded
 * by `index`. */
GstBuffer *quarters_frame (
    const GstVideoInfo *info, const Quarters shades, double noise, int index);

/* Grey quarters under SCENE_NOISE. */
GstBuffer *noisy_frame (const GstVideoInfo *info, int index);

/* Two bright blocks on green, which move THING_SPEED pixels to the right in each frame. */
#define N_THINGS 2
#define THING_SPEED 2
extern const GstVideoRectangle things[N_THINGS]; /* in frame 0, the larger first */
GstBuffer *things_frame (const GstVideoInfo *info, int index);

/* Takes `buffer`. */
GstBuffer *convert (GstBuffer *buffer, const GstVideoInfo *from, const GstVideoInfo *to);

/* The bytes in a row of a plane, and the rows in it. */
gsize plane_row_bytes (const GstVideoInfo *info, guint plane);
int plane_rows (const GstVideoInfo *info, guint plane);

/* To and from tight rows of the format's `unpack_format`, with no sample changed. */
GBytes *unpack (GstBuffer *buffer, const GstVideoInfo *info);
GstBuffer *pack (gconstpointer pixels, const GstVideoInfo *info);

/* Every plane but a palette, without padding. Formats that have no plain rows are unpacked. */
GBytes *pixels_of (GstBuffer *buffer, const GstVideoInfo *info);

gsize count_differences (GBytes *a, GBytes *b);
gsize count_nonzero (GBytes *pixels);

/* The value in the middle of a quarter of a SCENE_WIDTH by SCENE_HEIGHT map. */
int value_in_quarter (GBytes *map, int quarter);
