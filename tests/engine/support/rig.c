/* SPDX-License-Identifier: MIT */
#include "rig.h"

Rig *
rig_new (int width, int height, Isa isa)
{
  Rig *rig = g_new0 (Rig, 1);

  rig->compute = (Compute){ isa, { 1, 1 } };
  relax_settings_init (&rig->settings, RELAX_KIND_EDGES);
  rig->builder = rlx_scene_builder_new (&rig->arena, &rig->compute, width, height, 1);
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

void
rig_add_for_each_isa (const char *path, GTestDataFunc test)
{
  for (Isa isa = ISA_BASELINE; isa <= rlx_isa_choose (); isa++) {
    g_autofree char *name = g_strconcat (path, "/", rlx_isa_name (isa), NULL);

    g_test_add_data_func (name, GINT_TO_POINTER (isa), test);
  }
}
