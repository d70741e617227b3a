/* SPDX-License-Identifier: MIT */
/* Gives the trainer the engine's own features, so that it learns from what the net will be shown.
 * engine.py calls this. */
#include <string.h>

#include "edge/evidence/outlines/outlines.h"
#include "scene/builder.h"

/* Streams packed frames of 1 (grey) or 3 (RGB) channels through a scene. The last one's features
 * are stored by row of cells, then feature, then column. Returns false if memory runs out. */
bool describe (
    uint8_t *frames, int n_frames, int height, int width, int n_channels, int16_t *described);

static void
stream (SceneBuilder *builder, RelaxImage image, int n_frames)
{
  RelaxSettings settings;

  relax_settings_init (&settings, RELAX_KIND_EDGES);
  for (int frame = 0; frame < n_frames; frame++) {
    rlx_scene_builder_advance (builder, &image, &settings, false);
    image.data[0] = (uint8_t *) image.data[0] + image.stride[0] * image.height;
  }
}

bool
describe (uint8_t *frames, int n_frames, int height, int width, int n_channels, int16_t *described)
{
  const Compute compute = { rlx_isa_choose (), { 1, 1 } };
  Arena arena = { 0 };
  SceneBuilder *builder = rlx_scene_builder_new (&arena, &compute,
      &(RelaxImage){ .width = width, .height = height }, &(RelaxRoi){ 0 }, n_channels);
  Features *features = rlx_features_new (&arena, &compute, width, height, n_channels);
  const Plane slice = rlx_plane_new (&arena, divide_up (width, NET_CELL), N_FEATURES);
  const bool enough_memory = !arena.failed;

  if (enough_memory) {
    NetPicture picture;

    stream (builder,
        (RelaxImage){ .format = n_channels > 1 ? RELAX_FORMAT_RGB : RELAX_FORMAT_GRAY8,
            .width = width,
            .height = height,
            .data = { frames },
            .stride = { n_channels * width } },
        n_frames);
    picture = rlx_outlines_picture (rlx_scene_builder_get (builder));
    rlx_features_measure (features, &picture);
    for (int y = 0; y < divide_up (height, NET_CELL); y++) {
      rlx_features_slice (features, y, &slice);
      for (int feature = 0; feature < N_FEATURES; feature++, described += slice.width)
        memcpy (described, plane_row (&slice, feature), (size_t) slice.width * sizeof *described);
    }
  }
  rlx_arena_clear (&arena);
  return enough_memory;
}
