/* The vector loops from the running mean to seeds. Every row is indexed by the frame's columns. */
#pragma once

#include "edge/maps.h"
#include "edge/tuning.h"

typedef struct {
  int16_t *across, *down; /* signed */
  int16_t *size;
  int16_t *prior; /* the last probability of an edge where the picture is still, otherwise 0 */
} GradientRow;

/* The sizes of the chroma gradient's two parts at the width of the frame. The lowest bit is set
 * where the picture gets bluer that way. */
typedef struct {
  int16_t *across, *down;
} ChromaRow;

typedef struct {
  const int16_t *blurred[3];                 /* above, on and below */
  const ChromaRow *near_chroma, *far_chroma; /* NULL for grey */
  const uint8_t *probability;                /* NULL without a prior */
  const int16_t *still;
} GradientInput;

/* Each kernel but the last covers a little more than its span, for the next one's sake. */
typedef struct {
  /* `rows` are the 2 * radius + 1 around the output's. */
  void (*blur) (
      const Blur *blur, const int16_t *const rows[], Span span, int16_t *scratch, int16_t *blurred);

  /* `span` is in chroma samples; `scratch` is two rows of them. */
  void (*chroma_gradient) (const Tuning *tuning, const int16_t *const cb[3],
      const int16_t *const cr[3], Span span, const ChromaRow *scratch, const ChromaRow *out);

  void (*gradient) (
      const Tuning *tuning, const GradientInput *input, Span span, const GradientRow *out);

  /* Keeps the maxima of the gradient across the edge. */
  void (*seed) (const Tuning *tuning, const GradientRow rows[3], const int16_t *gains,
      bool has_prior, Span span, uint8_t *seeds);
} SeedKernels;

ISA_DECLARE_KERNELS (SeedKernels, rlx_seed_kernels);
