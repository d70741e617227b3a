#include "rig.h"

Rig *
rig_new (int width, int height, Isa isa)
{
  Rig *rig = g_new0 (Rig, 1);

  rig->frame =
      (Frame){ .width = width, .height = height, .n_planes = 1, .isa = isa, .team = { 1 } };
  relax_settings_init (&rig->settings, RELAX_KIND_EDGES);
  rlx_frame_init (&rig->frame, &rig->arena);
  g_assert_false (rig->arena.failed);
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

  rlx_frame_advance (&rig->frame, &image, &rig->settings, false);
}

void
rig_add_for_each_isa (const char *path, GTestDataFunc test)
{
  for (Isa isa = ISA_BASELINE; isa <= rlx_isa_choose (); isa++) {
    g_autofree char *name = g_strconcat (path, "/", rlx_isa_name (isa), NULL);

    g_test_add_data_func (name, GINT_TO_POINTER (isa), test);
  }
}
