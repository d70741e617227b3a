/* SPDX-License-Identifier: MIT */
#include "render/transfer.h"

#include <math.h>

#define SDR_GAMMA 2.4f
#define GRAPHICS_WHITE_NITS 203.f
#define PQ_PEAK_NITS 10000.f
#define HLG_PEAK_NITS 1000.f /* of the nominal display, whose system gamma follows */
#define HLG_GAMMA 1.2f

/* Linear light, from BT.709's primaries to BT.2020's. */
static const float to_wide_gamut[3][3] = {
  { 0.6274f, 0.3293f, 0.0433f },
  { 0.0691f, 0.9195f, 0.0114f },
  { 0.0164f, 0.0880f, 0.8956f },
};

/* BT.2100's inverse EOTF. */
static float
pq_signal (float nits)
{
  const float light = powf (nits / PQ_PEAK_NITS, 2610.f / 16384);

  return powf ((3424 + 32 * 2413 * light) / (4096 + 32 * 2392 * light), 2523.f / 32);
}

/* BT.2100's inverse OOTF, then its OETF. */
static float
hlg_signal (float nits, float luminance)
{
  const float scene = nits / HLG_PEAK_NITS * powf (luminance / HLG_PEAK_NITS, 1 / HLG_GAMMA - 1);

  return 12 * scene <= 1 ? sqrtf (3 * scene)
                         : 0.17883277f * logf (12 * scene - 0.28466892f) + 0.55991073f;
}

void
rlx_transfer_color (RelaxTransfer transfer, uint32_t color, float rgb[3])
{
  float nits[3] = { 0 };

  for (int c = 0; c < 3; c++)
    rgb[c] = (uint8_t) (color >> (16 - 8 * c));
  if (transfer == RELAX_TRANSFER_SDR || (color & 0xffffff) == 0)
    return;

  for (int from = 0; from < 3; from++) {
    const float light = GRAPHICS_WHITE_NITS * powf (rgb[from] / 255, SDR_GAMMA);

    for (int to = 0; to < 3; to++)
      nits[to] += to_wide_gamut[to][from] * light;
  }

  const float luminance = 0.2627f * nits[0] + 0.6780f * nits[1] + 0.0593f * nits[2];

  for (int c = 0; c < 3; c++)
    rgb[c] = 255 * (transfer == RELAX_TRANSFER_PQ ? pq_signal (nits[c])
                                                  : hlg_signal (nits[c], luminance));
}
