/* SPDX-License-Identifier: MIT */
/* Copies a picture into a format with alpha, opaque unless it has alpha of its own. */
#pragma once

#include "gstrelaxunpacker.h"

/* Whether `out` is A420 and `in` has the same planes, in some order or interleaved. */
gboolean gst_relax_can_copy_planes (const GstRelaxFrame *in, const GstRelaxFrame *out);
void gst_relax_copy_planes (RelaxEngine *engine, const GstRelaxFrame *in, const GstRelaxFrame *out);

/* Fills the image of `out`. A format that is not native must have been unpacked by `unpacker`. That
 * and `converter` are kept from frame to frame, until the caps change. FALSE without memory. */
gboolean gst_relax_copy_pixels (RelaxEngine *engine, const GstRelaxFrame *in,
    const GstRelaxFrame *out, GstRelaxUnpacker *unpacker, GstVideoConverter **converter);
