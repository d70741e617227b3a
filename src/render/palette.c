/* SPDX-License-Identifier: MIT */
/* The colours that show labels. */
#include <relax/relax.h>

#define OPAQUE 0xff000000u

static const uint32_t edge_colors[RELAX_EDGE_LABELS] = {
  [RELAX_EDGE_NONE] = 0x000000,
  [RELAX_EDGE_RIGHT] = 0xf0e442,
  [RELAX_EDGE_UP] = 0x56b4e9,
  [RELAX_EDGE_LEFT] = 0xd55e00,
  [RELAX_EDGE_DOWN] = 0xffffff,
};

/* The first seven are from Okabe and Ito's palette for colour-blind readers. After near-black, each
 * is the colour farthest in CIELAB from all before it, judged by whichever of normal vision,
 * protanopia, deuteranopia and tritanopia sees the least difference. */
static const uint32_t class_colors[RELAX_MAX_CLASSES] = { 0x0072b2, 0xd55e00, 0x56b4e9, 0xf0e442,
  0x009e73, 0xcc79a7, 0xe69f00, 0x202020, 0x8010f0, 0xc0f0b0, 0x703010, 0x501060, 0x3020a0,
  0xa0b060, 0x605060, 0x10f0f0, 0xb050f0, 0xd01040, 0xe0b0b0, 0x90f080, 0xa01090, 0x407040,
  0xf0f0e0, 0xa04010, 0x9010d0, 0x402010, 0x103040, 0xd030c0, 0xf07080, 0xb05090, 0x9080e0,
  0x50e050 };

uint32_t
relax_label_color (RelaxKind kind, int label)
{
  if (kind == RELAX_KIND_EDGES && label >= 0 && label < RELAX_EDGE_LABELS)
    return OPAQUE | edge_colors[label];
  if (kind == RELAX_KIND_SEGMENTS && label >= 0 && label < RELAX_MAX_CLASSES)
    return OPAQUE | class_colors[label];
  return OPAQUE;
}
