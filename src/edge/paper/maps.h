/* SPDX-License-Identifier: MIT */
/* The result of the paper's systems. */
#pragma once

#include "edge/common.h"

typedef struct {
  ByteMap probability; /* also the next frame's prior */
  ByteMap labels;      /* the likeliest edge label, less one */
} EdgeMaps;
