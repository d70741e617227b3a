/* SPDX-License-Identifier: MIT */
/* What the reading and painting tests share: random pictures at awkward sizes, in every format
 * and instruction set. */
#pragma once

#include "base/simd/isa.h"
#include "canvas.h"

typedef void (*CaseCheck) (const Canvas *canvas, Isa isa, GRand *rand);

/* Adds a test for each format, which runs `check` on pictures of random samples. */
void cases_add (const char *path, CaseCheck check);
