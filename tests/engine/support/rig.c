/* SPDX-License-Identifier: MIT */
#include "rig.h"

#include <math.h>

Rig *
rig_new (int width, int height, Isa isa)
{
  Rig *rig = g_new0 (Rig, 1);

  rig->compute = (Compute){ isa, { 1, 1 } };
  relax_settings_init (&rig->settings, RELAX_KIND_EDGES);
  rig->builder = rlx_scene_builder_new (&rig->arena, &rig->compute,
      &(RelaxImage){ .width = width, .height = height }, &(RelaxRoi){ 0 }, 1);
  g_assert_false (rig->arena.failed);
  rig->scene = rlx_scene_builder_get (rig->builder);
  return rig;
}

void
rig_free (Rig *rig)
{
  rlx_arena_clear (&rig->arena);
  g_free (rig);
}

void
rig_show (Rig *rig, const Grey *picture)
{
  const RelaxImage image = grey_image (picture);

  rlx_scene_builder_advance (rig->builder, &image, &rig->settings, false);
}

double
plane_mean_in (const Plane *plane, Rect area)
{
  double sum = 0;

  for (int y = area.y; y < area.y + area.height; y++) {
    for (int x = area.x; x < area.x + area.width; x++)
      sum += plane_row (plane, y)[x];
  }
  return sum / (area.width * area.height);
}

double
plane_mean (const Plane *plane)
{
  return plane_mean_in (plane, (Rect){ 0, 0, plane->width, plane->height });
}

void
assert_same_planes (const Plane *a, const Plane *b)
{
  for (int y = 0; y < a->height; y++)
    g_assert_cmpmem (
        plane_row (a, y), a->width * sizeof *a->data, plane_row (b, y), b->width * sizeof *b->data);
}

double
rig_error (const Rig *rig, const Grey *clean, Rect area)
{
  double sum = 0;

  for (int y = area.y; y < area.y + area.height; y++) {
    const int16_t *row = plane_row (pyramid_finest (&rig->scene->picture, 0), y);

    for (int x = area.x; x < area.x + area.width; x++)
      sum += pow ((double) (row[x] - UNITS_BLACK) / UNITS_PER_LEVEL - *grey_at (clean, x, y), 2);
  }
  return sqrt (sum / (area.width * area.height));
}

void
rig_add_for_each_isa (const char *path, GTestDataFunc test)
{
  for (Isa isa = ISA_BASELINE; isa <= rlx_isa_choose (); isa++) {
    g_autofree char *name = g_strconcat (path, "/", rlx_isa_name (isa), NULL);

    g_test_add_data_func (name, GINT_TO_POINTER (isa), test);
  }
}
