/* SPDX-License-Identifier: MIT */
/* Video formats and colorimetry in the engine's terms. */
#pragma once

#include <gst/video/video.h>
#include <relax/relax.h>

/* RELAX_FORMAT_COUNT for one that the engine lacks. */
RelaxFormat gst_relax_format_to_engine (GstVideoFormat format);

/* Whether the engine reads and paints it as it is. Any other format is unpacked first. */
gboolean gst_relax_format_is_native (GstVideoFormat format);

/* Every field but the planes and the interlacing, for a buffer of `info` once it is unpacked. */
RelaxImage gst_relax_format_describe (const GstVideoInfo *info);

RelaxTransfer gst_relax_format_transfer (const GstVideoInfo *info);
