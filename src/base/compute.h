/* SPDX-License-Identifier: MIT */
/* How an engine computes. Nothing here may change a result. */
#pragma once

#include "base/simd/isa.h"
#include "base/thread_pool.h"

typedef struct {
  Isa isa;
  Workers workers;
} Compute;
