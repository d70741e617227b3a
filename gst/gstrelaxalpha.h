/* SPDX-License-Identifier: MIT */
/* The formats of outputs that have alpha. */
#pragma once

#include <gst/video/video.h>

/* Narrows `caps`, which it takes, to the format and colours that are cheapest to make from `input`.
 */
GstCaps *gst_relax_alpha_prefer (GstCaps *caps, const GstCaps *input);

/* Copies frames into a format with alpha. */
GstVideoConverter *gst_relax_alpha_converter_new (
    const GstVideoInfo *from, const GstVideoInfo *to, guint n_threads);
