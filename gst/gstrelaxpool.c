/* SPDX-License-Identifier: MIT */
#include "gstrelaxpool.h"

#include <gst/video/video.h>
#include <stdlib.h>
#include <string.h>

#define CACHE_LINE_MASK 63

/* System memory. The default allocator aborts the process when there is none left. */
G_DECLARE_FINAL_TYPE (GstRelaxAllocator, gst_relax_allocator, GST, RELAX_ALLOCATOR, GstAllocator)

struct _GstRelaxAllocator {
  GstAllocator parent;
};

G_DEFINE_TYPE (GstRelaxAllocator, gst_relax_allocator, GST_TYPE_ALLOCATOR)

static GstMemory *
gst_relax_allocator_alloc (GstAllocator *allocator, gsize size, GstAllocationParams *params)
{
  gsize total = params->prefix + size + params->padding;
  void *data;

  if (posix_memalign (&data, (params->align | CACHE_LINE_MASK) + 1, total) != 0)
    return NULL;

  /* Nobody writes the padding of rows, and it must not carry old heap contents into files. */
  memset (data, 0, total);
  return gst_memory_new_wrapped (params->flags, data, total, params->prefix, size, data, free);
}

static void
gst_relax_allocator_class_init (GstRelaxAllocatorClass *klass)
{
  GST_ALLOCATOR_CLASS (klass)->alloc = gst_relax_allocator_alloc;
}

static void
gst_relax_allocator_init (GstRelaxAllocator *self)
{
}

static GstAllocator *
allocator_new (void)
{
  return gst_object_ref_sink (g_object_new (gst_relax_allocator_get_type (), NULL));
}

GstFlowReturn
gst_relax_pool_acquire (GstBufferPool **pool, gsize size, GstBuffer **buffer)
{
  if (!*pool) {
    g_autoptr (GstAllocator) allocator = allocator_new ();

    *pool = gst_buffer_pool_new ();
    GstStructure *config = gst_buffer_pool_get_config (*pool);
    gst_buffer_pool_config_set_params (config, NULL, size, 0, 0);
    gst_buffer_pool_config_set_allocator (config, allocator, NULL);
    if (!gst_buffer_pool_set_config (*pool, config) || !gst_buffer_pool_set_active (*pool, TRUE))
      return GST_FLOW_ERROR;
  }
  return gst_buffer_pool_acquire_buffer (*pool, buffer, NULL);
}

void
gst_relax_pool_free (GstBufferPool *pool)
{
  gst_buffer_pool_set_active (pool, FALSE);
  gst_object_unref (pool);
}

void
gst_relax_pool_prepare_query (GstQuery *query)
{
  g_autoptr (GstBufferPool) pool = NULL;
  g_autoptr (GstAllocator) offered = NULL;
  GstAllocationParams params;

  if (gst_query_get_n_allocation_pools (query) > 0)
    gst_query_parse_nth_allocation_pool (query, 0, &pool, NULL, NULL, NULL);
  if (gst_query_get_n_allocation_params (query) == 0) {
    gst_allocation_params_init (&params);
    gst_query_add_allocation_param (query, NULL, &params);
  }
  gst_query_parse_nth_allocation_param (query, 0, &offered, &params);

  if (!offered && (!pool || G_OBJECT_TYPE (pool) == GST_TYPE_VIDEO_BUFFER_POOL)) {
    g_autoptr (GstAllocator) allocator = allocator_new ();
    gst_query_set_nth_allocation_param (query, 0, allocator, &params);
  }
}
