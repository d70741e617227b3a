/* SPDX-License-Identifier: MIT */
/* The formats of outputs that have alpha. */
#pragma once

#include <gst/video/video.h>

/* The format with alpha that is cheapest to make from `format`, and holds all of its samples. */
GstVideoFormat gst_relax_alpha_format (const GstVideoFormatInfo *format);

/* The colours of `video` in such a format, where grey has become YUV. */
GstVideoColorimetry gst_relax_alpha_colorimetry (const GstVideoInfo *video);

/* Takes `caps`, and narrows them to that format and those colours of `input` if it can. */
GstCaps *gst_relax_alpha_prefer (GstCaps *caps, const GstCaps *input);
