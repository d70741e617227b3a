/* SPDX-License-Identifier: MIT */
#include "base/simd/isa.h"

#include <stdlib.h>
#include <string.h>

const char *
rlx_isa_name (Isa isa)
{
  static const char *const names[ISA_COUNT] = { "baseline", "avx2", "avx512" };

  return names[isa];
}

static Isa
best_supported (void)
{
#ifdef __x86_64__
  if (!__builtin_cpu_supports ("avx2") || !__builtin_cpu_supports ("bmi2"))
    return ISA_BASELINE;
  if (__builtin_cpu_supports ("avx512vl") && __builtin_cpu_supports ("avx512dq") &&
      __builtin_cpu_supports ("avx512vbmi") && __builtin_cpu_supports ("avx512vbmi2"))
    return ISA_AVX512;
  return ISA_AVX2;
#else
  return ISA_BASELINE;
#endif
}

Isa
rlx_isa_choose (void)
{
  const char *cap = getenv ("RELAX_SIMD");
  const Isa best = best_supported ();

  for (Isa isa = ISA_BASELINE; cap && isa < best; isa++) {
    if (strcmp (cap, rlx_isa_name (isa)) == 0)
      return isa;
  }
  return best;
}
