/* SPDX-License-Identifier: MIT */
/* What the segmenter has made of a frame. */
#pragma once

#include "analysis/analyser.h"
#include "base/byte_map.h"

typedef struct {
  const Request *request;
  const Scene *scene;
  ByteMap labels;
  const Shade *shades;
  const RelaxStats *stats;
} Segmentation;

static inline LabelSet
label_bit (int label)
{
  return 1u << label;
}
