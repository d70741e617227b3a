/* SPDX-License-Identifier: MIT */
#include "scene/patches.h"

#include "scene/scene_kernels.h"

#define RUN_PATCHES 8 /* neighbours read together, to use whole cache lines */
#define BATCH_PATCHES 64
#define BATCH_WIDTH (BATCH_PATCHES * PATCH_SIZE)

/* Where the runs of patches lie in a plane. */
typedef struct {
  Rect area;
  int run_patches, columns, rows, column_step;
} Lattice;

typedef struct {
  int16_t samples[MAX_PLANES][PATCH_SIZE][BATCH_WIDTH + 2 * ROW_ALIGN];
  int16_t halves[4][BATCH_WIDTH / 2];
  int16_t details[4][BATCH_WIDTH / 2];
} Scratch;

struct PatchReader {
  const Compute *compute;
  const Scene *scene;
  Scratch *scratch;
  const Source *source;
  Patches *patches;
  Lattice luma, chroma;
};

PatchReader *
rlx_patch_reader_new (Arena *arena, const Compute *compute, const Scene *scene)
{
  PatchReader *reader = rlx_arena_alloc (arena, 1, sizeof *reader);

  if (reader) {
    reader->compute = compute;
    reader->scene = scene;
    reader->scratch = rlx_arena_alloc (arena, (size_t) compute->workers.capacity, sizeof (Scratch));
  }
  return reader;
}

static bool
are_coprime (int a, int b)
{
  return b ? are_coprime (b, a % b) : a == 1;
}

static Lattice
lay_out (Rect area, int most_patches, int *n_patches)
{
  Lattice lattice = { .area = area };

  /* Patches that straddle a codec's blocks see the steps between them as the noise that they are.
   */
  if (area.width >= 16 * PATCH_SIZE && area.height >= 16 * PATCH_SIZE)
    lattice.area = (Rect){ area.x + PATCH_SIZE / 2, area.y + PATCH_SIZE / 2,
      area.width - PATCH_SIZE, area.height - PATCH_SIZE };
  lattice.run_patches = RUN_PATCHES;
  while (lattice.run_patches > 1 && lattice.run_patches * PATCH_SIZE * 8 > lattice.area.width)
    lattice.run_patches /= 2;
  lattice.columns = max_int (lattice.area.width / (lattice.run_patches * PATCH_SIZE), 1);
  lattice.rows = max_int (lattice.area.height / PATCH_SIZE, 1);
  /* Steps of about the golden section spread the runs evenly. */
  lattice.column_step = max_int (lattice.columns * 5 / 13, 1);
  while (!are_coprime (lattice.columns, lattice.column_step))
    lattice.column_step++;
  *n_patches = min_int (lattice.columns * lattice.rows * lattice.run_patches, most_patches);
  return lattice;
}

static void
read_batch (const PatchReader *reader, bool chroma, int first, int worker)
{
  const Lattice *lattice = chroma ? &reader->chroma : &reader->luma;
  const Rect *area = &lattice->area;
  const int count = reader->patches[chroma].count, end = min_int (first + BATCH_PATCHES, count);
  const int run_width = lattice->run_patches * PATCH_SIZE, width = min_int (run_width, area->width);
  Scratch *scratch = &reader->scratch[worker];

  for (int patch = first; patch < end; patch += lattice->run_patches) {
    const int column = patch / lattice->run_patches * lattice->column_step % lattice->columns;
    const int x = (area->x + column * run_width) & ~1,
              top = patch * lattice->rows / count * PATCH_SIZE;
    const int at = ROW_ALIGN + (patch - first) * PATCH_SIZE;

    for (int row = 0; row < PATCH_SIZE; row++) {
      const int y = area->y + min_int (top + row, area->height - 1);

      if (chroma)
        rlx_source_read_chroma (reader->source, x, y, width, scratch->samples[1][row] + at,
            scratch->samples[2][row] + at);
      else
        rlx_source_read_luma (reader->source, worker, x, y, width, scratch->samples[0][row] + at);
      for (int plane = chroma; plane <= 2 * chroma; plane++) {
        for (int i = width; i < run_width; i++)
          scratch->samples[plane][row][at + i] = scratch->samples[plane][row][at + i - width];
      }
    }
  }
}

static void
transform_batch (const PatchReader *reader, int plane, int first, Scratch *scratch)
{
  const SceneKernels *kernels = ISA_KERNELS (rlx_scene_kernels, reader->compute->isa);
  Patches *patches = &reader->patches[plane];
  int16_t *cells[2] = { &patches->cells[0][2 * first], &patches->cells[1][2 * first] };

  for (int row = 0; row < 4; row++) {
    kernels->haar (scratch->samples[plane][2 * row] + ROW_ALIGN,
        scratch->samples[plane][2 * row + 1] + ROW_ALIGN, 4 * BATCH_PATCHES, scratch->halves[row],
        scratch->details[row]);
  }
  /* The blocks on a patch's diagonal are sample enough, and no upright or level edge crosses them
   * all. */
  for (int i = 0; i < 4 * BATCH_PATCHES; i += 4) {
    for (int row = 0; row < 4; row++)
      patches->detail[0][4 * first + i + row] = scratch->details[row][i + row];
  }
  for (int row = 0; row < 2; row++)
    kernels->haar (scratch->halves[2 * row], scratch->halves[2 * row + 1], 2 * BATCH_PATCHES,
        cells[row], scratch->details[row]);
  for (int i = 0; i < 2 * BATCH_PATCHES; i++) {
    patches->detail[1][4 * first + 2 * i] = scratch->details[0][i];
    patches->detail[1][4 * first + 2 * i + 1] = scratch->details[1][i];
  }
  kernels->haar (
      cells[0], cells[1], BATCH_PATCHES, &patches->mean[first], &patches->detail[2][first]);
}

static void
read_task (void *context, int task, int worker)
{
  const PatchReader *reader = context;
  const int first = task * BATCH_PATCHES;

  for (int plane = 0; plane < reader->scene->n_planes && first < reader->patches[plane].count;
       plane++) {
    if (plane < 2)
      read_batch (reader, plane == 1, first, worker);
    transform_batch (reader, plane, first, &reader->scratch[worker]);
  }
}

void
rlx_patches_read (PatchReader *reader, const Source *source, Patches *patches)
{
  const Scene *scene = reader->scene;
  const Rect *picture = &scene->picture;

  reader->source = source;
  reader->patches = patches;
  reader->luma = lay_out (*picture, MAX_PATCHES, &patches[0].count);
  if (scene->n_planes > 1) {
    const Rect half = { picture->x / 2, picture->y / 2, max_int (picture->width / 2, 1),
      max_int (picture->height / 2, 1) };

    reader->chroma = lay_out (half,
        min_int (MAX_PATCHES / 2, round_up (patches[0].count, RUN_PATCHES)), &patches[1].count);
    patches[2].count = patches[1].count;
  }
  rlx_workers_run (
      &reader->compute->workers, divide_up (patches[0].count, BATCH_PATCHES), read_task, reader);
}
