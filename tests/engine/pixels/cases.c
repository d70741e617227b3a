/* SPDX-License-Identifier: MIT */
#include "cases.h"

typedef struct {
  RelaxFormat format;
  CaseCheck check;
} Case;

static void
fill_randomly (Canvas *canvas, GRand *rand)
{
  const int top = (1 << canvas->format->depth) - 1;

  for (int c = 0; c <= CANVAS_ALPHA && canvas_has (canvas, c); c++) {
    for (int y = 0; y < canvas->image.height; y++) {
      /* Opaque rows take a shorter path. */
      const gboolean opaque = c == CANVAS_ALPHA && g_rand_boolean (rand);

      for (int x = 0; x < canvas->image.width; x++) {
        /* A fifth of the samples are at the ends of the range. */
        const int value = g_rand_int_range (rand, -top / 8, top + top / 8);

        canvas_set (canvas, c, x, y, opaque ? top : CLAMP (value, 0, top));
      }
    }
  }
}

static void
run_case (gconstpointer data)
{
  static const int widths[] = { 1, 2, 3, 31, 62, 63, 64, 65, 127, 128, 129, 130, 191, 255, 256,
    321 };
  const Case *test = data;
  g_autoptr (GRand) rand = g_rand_new_with_seed (test->format);

  for (Isa isa = 0; isa <= rlx_isa_choose (); isa++) {
    for (guint i = 0; i < G_N_ELEMENTS (widths); i++) {
      g_autoptr (Canvas) canvas =
          canvas_new (test->format, widths[i], g_rand_int_range (rand, 1, 9), rand);

      canvas->image.range = g_rand_int_range (rand, 0, RELAX_RANGE_LIMITED + 1);
      canvas->image.matrix = g_rand_int_range (rand, 0, RELAX_MATRIX_BT2020 + 1);
      canvas->image.interlaced = g_rand_boolean (rand);
      fill_randomly (canvas, rand);
      test->check (canvas, isa, rand);
    }
  }
}

void
cases_add (const char *path, CaseCheck check)
{
  for (RelaxFormat format = 0; format < RELAX_FORMAT_COUNT; format++) {
    g_autofree char *name = g_strconcat (path, "/", canvas_formats[format].name, NULL);
    const Case test = { format, check };

    g_test_add_data_func_full (name, g_memdup2 (&test, sizeof test), run_case, g_free);
  }
}
