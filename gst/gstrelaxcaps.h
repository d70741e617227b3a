/* SPDX-License-Identifier: MIT */
/* Which formats go in, and which come out for each output. */
#pragma once

#include "gstrelaxfilter.h"

/* A picture has the input's format. Any other output is a map, which has a format of its own. */
gboolean gst_relax_output_is_picture (RelaxOutput output);

/* Whether labels in this format are ids. In any other they are colours. */
gboolean gst_relax_format_holds_ids (GstVideoFormat format);

/* Call it once. */
void gst_relax_caps_add_pad_templates (GstElementClass *klass);

/* The caps that the other pad can have when the pad in `direction` has `caps`. */
GstCaps *gst_relax_caps_transform (RelaxOutput output, GstPadDirection direction, GstCaps *caps);

/* Takes `caps`, and picks from them for `srcpad`. */
GstCaps *gst_relax_caps_fixate (
    RelaxOutput output, GstCaps *caps, const GstCaps *input, GstPad *srcpad);
