/* SPDX-License-Identifier: MIT */
/* Converts runs of one image's rows to working units. */
#pragma once

#include "input/channel_kernels.h"
#include "input/source.h"

/* GRAY16 codes within `window` are shifted up and scaled. The rest have gains in 65536ths. */
typedef struct {
  CodeRange window;
  int shift, low_gain, high_gain;
} Stretch;

typedef struct {
  RelaxImage image;
  Format format;
  const ReadKernels *kernels;
  const ChannelKernels *channel_kernels;
  WordScale luma, chroma;
  Stretch stretch;
  RgbWeights weights[MAX_PLANES];
  ChannelScales channels; /* for formats with alpha */
} Reader;

void rlx_reader_init (Reader *reader, const RelaxImage *image, const Levels *levels, Isa isa);

/* Row y as it is stored, whatever its field. `spare` holds `count` samples. */
void rlx_reader_luma (
    const Reader *reader, int x, int y, int count, int16_t *luma, uint16_t *spare);

/* For a component that is a plane of bytes. */
void rlx_reader_bytes (
    const Reader *reader, int component, int x, int y, int count, int16_t *units);

void rlx_reader_average (int16_t *mean, const int16_t *other, int count);

/* Half-size chroma from x on: the mean of two rows of the planes that hold it. */
void rlx_reader_chroma (
    const Reader *reader, int x, const int y[2], int count, int16_t *cb, int16_t *cr);
