/* SPDX-License-Identifier: MIT */
#include "scene/patches.h"

#include <string.h>

#define RUN_PATCHES 8 /* neighbours read together, to use whole cache lines */
#define BATCH_PATCHES 64
#define BATCH_WIDTH (BATCH_PATCHES * PATCH_SIZE)

/* Where the runs of patches lie in a plane. */
typedef struct {
  Rect area;
  int count, run_patches, columns, rows, column_step;
} Lattice;

typedef int16_t Batch[PATCH_SIZE][BATCH_WIDTH];

static bool
are_coprime (int a, int b)
{
  return b ? are_coprime (b, a % b) : a == 1;
}

static Lattice
lay_out (Rect area, int most_patches, bool is_scattered)
{
  Lattice lattice = { .area = area, .run_patches = RUN_PATCHES };

  /* Patches that straddle a codec's blocks see the steps between them as noise, which they are. */
  if (area.width >= 16 * PATCH_SIZE && area.height >= 16 * PATCH_SIZE)
    lattice.area = (Rect){ area.x + PATCH_SIZE / 2, area.y + PATCH_SIZE / 2,
      area.width - PATCH_SIZE, area.height - PATCH_SIZE };
  while (lattice.run_patches > 1 && lattice.run_patches * PATCH_SIZE * 8 > lattice.area.width)
    lattice.run_patches /= 2;
  lattice.columns = max_int (lattice.area.width / (lattice.run_patches * PATCH_SIZE), 1);
  lattice.rows = max_int (lattice.area.height / PATCH_SIZE, 1);
  /* Steps of about the golden section spread the runs evenly. */
  lattice.column_step = max_int (lattice.columns * 5 / 13, 1);
  while (!are_coprime (lattice.columns, lattice.column_step))
    lattice.column_step++;
  lattice.count = min_int (lattice.columns * lattice.rows * lattice.run_patches, most_patches);
  if (is_scattered)
    lattice.run_patches = 1;
  return lattice;
}

/* Of the batch that starts with patch `first`. */
static void
transform (const NoiseKernels *kernels, Batch batch, int first, Patches *patches)
{
  int16_t halves[4][BATCH_WIDTH / 2], details[4][BATCH_WIDTH / 2], cells[2][BATCH_WIDTH / 4];

  for (int row = 0; row < 4; row++)
    kernels->haar (
        batch[2 * row], batch[2 * row + 1], 4 * BATCH_PATCHES, halves[row], details[row]);
  /* The blocks on a patch's diagonal are sample enough, and no upright or level edge crosses them
   * all. */
  for (int i = 0; i < 4 * BATCH_PATCHES; i += 4) {
    for (int row = 0; row < 4; row++)
      patches->detail[0][4 * first + i + row] = details[row][i + row];
  }
  for (int row = 0; row < 2; row++)
    kernels->haar (
        halves[2 * row], halves[2 * row + 1], 2 * BATCH_PATCHES, cells[row], details[row]);
  for (int i = 0; i < 2 * BATCH_PATCHES; i++) {
    patches->detail[1][4 * first + 2 * i] = details[0][i];
    patches->detail[1][4 * first + 2 * i + 1] = details[1][i];
  }
  kernels->haar (
      cells[0], cells[1], BATCH_PATCHES, &patches->mean[first], &patches->detail[2][first]);
}

static bool
is_valid (const Scene *scene, int x, int y, Scale scale)
{
  const int cell_y = ((y + PATCH_SIZE / 2) << scale) / CELL_SIZE;

  return plane_row_clamped (&scene->validity, cell_y)[((x + PATCH_SIZE / 2) << scale) / CELL_SIZE];
}

/* Where the roi leaves gaps in its window, a lattice could miss most of it. */
static Place
place_run (const Lattice *lattice, const Roi *roi, Scale scale, int patch)
{
  int column;

  if (roi->n_listed > 0) {
    const Place centre = roi_scatter (roi, lattice->area, (int) scale, patch, lattice->count);

    return (Place){ centre.x / PATCH_SIZE * PATCH_SIZE, centre.y / PATCH_SIZE * PATCH_SIZE };
  }
  column = patch / lattice->run_patches * lattice->column_step % lattice->columns;
  return (Place){ lattice->area.x + column * lattice->run_patches * PATCH_SIZE,
    lattice->area.y + patch * lattice->rows / lattice->count * PATCH_SIZE };
}

void
rlx_patches_take (Patches *patches, const NoiseKernels *kernels, const Scene *scene,
    const Frame *frame, int plane)
{
  const Scale scale = finest_scale (plane);
  const Rect *bounds = &scene->bounds;
  const Lattice lattice = lay_out ((Rect){ bounds->x >> scale, bounds->y >> scale,
                                       bounds->width >> scale, bounds->height >> scale },
      scene->roi.n_listed > 0 ? clamp_int (scene->roi.area / (PATCH_SIZE * PATCH_SIZE) >> 2 * scale,
                                    1, MAX_PATCHES >> scale)
                              : MAX_PATCHES >> scale,
      scene->roi.n_listed > 0);
  Batch batch = { 0 };
  int16_t spare[PATCH_SIZE][RUN_PATCHES * PATCH_SIZE];
  const int16_t *rows[PATCH_SIZE] = { NULL };
  Place at = { 0 };
  int count = 0;

  for (int patch = 0; patch < lattice.count; patch++) {
    const int in_run = patch & (lattice.run_patches - 1);

    at = in_run ? (Place){ at.x + PATCH_SIZE, at.y }
                : place_run (&lattice, &scene->roi, scale, patch);
    for (int row = 0; row < PATCH_SIZE && in_run == 0; row++)
      rows[row] = frame_samples (
          frame, plane, (Place){ at.x, at.y + row }, lattice.run_patches * PATCH_SIZE, spare[row]);
    if (!is_valid (scene, at.x, at.y, scale) && (count > 0 || patch + 1 < lattice.count))
      continue;
    for (int row = 0; row < PATCH_SIZE; row++)
      memcpy (batch[row] + count % BATCH_PATCHES * PATCH_SIZE, rows[row] + in_run * PATCH_SIZE,
          PATCH_SIZE * sizeof **batch);
    if (++count % BATCH_PATCHES == 0)
      transform (kernels, batch, count - BATCH_PATCHES, patches);
  }
  if (count % BATCH_PATCHES)
    transform (kernels, batch, count - count % BATCH_PATCHES, patches);
  patches->count = count;
}
