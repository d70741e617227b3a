/* SPDX-License-Identifier: MIT */
/* Pictures with many channels. They are worked on a slice at a time: one row of every channel,
 * seen as a Plane whose rows are the channels. */
#pragma once

#include "base/plane.h"

/* Kernels may run on to the next multiple of ROW_ALIGN samples, but there is less padding than in
 * other planes: only this many samples between one row and the next. */
#define TENSOR_GAP (ROW_ALIGN / 2)

typedef struct {
  int16_t *data;
  ptrdiff_t stride; /* from one channel to the next, in samples */
  int width, height, n_channels;
} Tensor;

static inline Tensor
tensor_new (Arena *arena, int width, int height, int n_channels)
{
  const ptrdiff_t stride = round_up (width, ROW_ALIGN) + TENSOR_GAP;
  int16_t *memory = rlx_arena_alloc (
      arena, (size_t) (stride * height * n_channels) + 3 * (size_t) ROW_ALIGN, sizeof *memory);

  return (Tensor){ memory ? memory + ROW_ALIGN : NULL, stride, width, height, n_channels };
}

static inline Plane
tensor_slice (const Tensor *tensor, int y)
{
  return (Plane){ tensor->data + tensor->stride * tensor->n_channels * y, tensor->stride,
    tensor->width, tensor->n_channels };
}

/* The top and bottom slices repeat beyond the tensor. */
static inline Plane
tensor_slice_clamped (const Tensor *tensor, int y)
{
  return tensor_slice (tensor, clamp_int (y, 0, tensor->height - 1));
}

static inline Plane
slice_channels (Plane slice, int first, int count)
{
  return (Plane){ plane_row (&slice, first), slice.stride, slice.width, count };
}

/* Repeats each channel's end samples as far as any kernel here looks past them. */
static inline void
slice_extend (const Plane *slice)
{
  for (int channel = 0; channel < slice->height; channel++) {
    int16_t *row = plane_row (slice, channel);

    row[-1] = row[0];
    row[slice->width] = row[slice->width + 1] = row[slice->width - 1];
  }
}
