/* SPDX-License-Identifier: MIT */
/* The choice of instruction set. Each *_kernels.c is compiled once for every set, and exports one
 * table of functions under a name that ends in the set's. */
#pragma once

typedef enum {
  ISA_BASELINE, /* SSE2, NEON or whatever the compiler targets */
  ISA_AVX2,
  ISA_AVX512, /* Ice Lake's subset; older AVX-512 cores run AVX2 */
  ISA_COUNT,
} Isa;

/* Buffers are aligned and padded to the widest vector of any set. */
#define MAX_VECTOR_BYTES 64
#define CACHE_LINE_BYTES 64

/* The best set that the processor has, capped by RELAX_SIMD=baseline|avx2|avx512. */
Isa rlx_isa_choose (void);

const char *rlx_isa_name (Isa isa);

#ifdef __x86_64__
#define ISA_DECLARE_KERNELS(Type, name) \
  extern const Type name##_baseline, name##_avx2, name##_avx512
#define ISA_KERNELS(name, isa) \
  ((isa) == ISA_AVX512 ? &name##_avx512 : (isa) == ISA_AVX2 ? &name##_avx2 : &name##_baseline)
#else
#define ISA_DECLARE_KERNELS(Type, name) extern const Type name##_baseline
#define ISA_KERNELS(name, isa) ((void) (isa), &name##_baseline)
#endif
