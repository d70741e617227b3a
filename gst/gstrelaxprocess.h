/* SPDX-License-Identifier: MIT */
/* One frame, from input buffer to output buffer. */
#pragma once

#include "gstrelaxfilter.h"

/* Takes `inbuf`. Sets `outbuf` only when it returns GST_FLOW_OK. */
GstFlowReturn gst_relax_filter_process (GstRelaxFilter *self, GstBuffer *inbuf, GstBuffer **outbuf);
