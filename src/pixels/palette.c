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

static const uint32_t class_colors[RELAX_MAX_CLASSES] = { 0x0072b2, 0xd55e00, 0x56b4e9, 0xf0e442,
  0x009e73, 0xcc79a7, 0xe69f00, 0x202020 };

uint32_t
relax_label_color (RelaxKind kind, int label)
{
  if (kind == RELAX_KIND_EDGES && label >= 0 && label < RELAX_EDGE_LABELS)
    return OPAQUE | edge_colors[label];
  if (kind == RELAX_KIND_SEGMENTS && label >= 0 && label < RELAX_MAX_CLASSES)
    return OPAQUE | class_colors[label];
  return OPAQUE;
}
