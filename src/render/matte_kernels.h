/* SPDX-License-Identifier: MIT */
/* Makes the matte of the selected classes. */
#pragma once

#include "input/format.h"
#include "render/key.h"

/* The picture this many pixels from a boundary stands for each side; nearer, it is a blend. */
#define PURE_FROM 3
/* Rows beyond a band that its matte depends on, either way. */
#define MATTE_REACH (2 * PURE_FROM - 1)

typedef struct {
  const Scene *scene;
  ByteMap labels;
  LabelSet chosen;
  Key key;
  bool invert;
  ByteMap sides; /* room for the rows and MATTE_REACH more, both ways, and ROW_ALIGN more columns */
} MatteWork;

typedef struct {
  /* Writes some rows of the scene, from row 0 of `matte` on. */
  void (*make) (const MatteWork *work, Band rows, const ByteMap *matte);

  /* Multiplies the alpha of `count` pixels by their matte. Grey is all alpha. */
  void (*cut) (const Format *format, const uint8_t *matte, int count, uint8_t *pixels);
} MatteKernels;

ISA_DECLARE_KERNELS (MatteKernels, rlx_matte_kernels);
