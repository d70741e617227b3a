/* SPDX-License-Identifier: MIT */
/* Frame-sized buffers that are recycled, and whose allocation may fail without aborting. */
#pragma once

#include <gst/gst.h>

/* Makes `*pool` first if it is NULL. Free the pool before asking for another size. */
GstFlowReturn gst_relax_pool_acquire (GstBufferPool **pool, gsize size, GstBuffer **buffer);

/* Buffers still in use stay valid. */
void gst_relax_pool_free (GstBufferPool *pool);

/* Puts our allocator into an answered allocation query that asks for no special memory. */
void gst_relax_pool_prepare_query (GstQuery *query);
