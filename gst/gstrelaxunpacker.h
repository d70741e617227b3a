/* SPDX-License-Identifier: MIT */
/* Between formats that the engine lacks and ones that it has, by GstVideo's own functions. */
#pragma once

#include "gstrelaxframe.h"

/* Memory for one unpacked frame. All zero at first. */
typedef struct {
  guint8 *pixels;
} GstRelaxUnpacker;

/* Of an unpacked image, or any other with four samples in each pixel. */
gsize gst_relax_packed_pixel_bytes (const RelaxImage *image);

/* Points the frame's image at the unpacker's memory. Returns FALSE if there is none to be had.
 * Clear the unpacker before a frame of other caps. */
gboolean gst_relax_unpacker_lend (GstRelaxUnpacker *unpacker, GstRelaxFrame *frame);

void gst_relax_unpacker_clear (GstRelaxUnpacker *unpacker);

/* From the frame's buffer to its image and back, on the engine's threads. */
void gst_relax_unpack (RelaxEngine *engine, GstRelaxFrame *frame);
void gst_relax_pack (RelaxEngine *engine, GstRelaxFrame *frame);
