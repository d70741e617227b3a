/* SPDX-License-Identifier: MIT */
/* max-blur keeps the edges that are sharp enough, and no others. */
#include <math.h>

#include "drive.h"
#include "shapes.h"

static int
count_edges (const Grey *clean, RelaxEvidence evidence, double max_blur)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (1);
  g_autoptr (Grey) picture = grey_noisy (clean, 1.5, FALSE, rand);
  g_autoptr (Grey) edges = NULL;
  RelaxSettings settings = drive_settings (RELAX_KIND_EDGES);

  settings.evidence = evidence;
  settings.max_blur = max_blur;
  edges = shapes_detect (picture, &settings, RELAX_OUTPUT_EDGES);
  return grey_count (edges, grey_rect (edges));
}

static void
test_the_limit_is_in_pixels_of_blur (void)
{
  for (int limit = 1; limit <= 4; limit *= 2) {
    const RelaxEvidence evidence = limit == 2 ? RELAX_EVIDENCE_OUTLINES : RELAX_EVIDENCE_MULTISCALE;
    g_autoptr (Grey) sharp = shapes_soft_disc (160, 160, 80, 80, 50, 0.6 * limit, 50, 200);
    g_autoptr (Grey) soft = shapes_soft_disc (160, 160, 80, 80, 50, 1.6 * limit, 50, 200);

    g_assert_cmpint (count_edges (sharp, evidence, limit), >, 270);
    g_assert_cmpint (count_edges (soft, evidence, 0), >, 270);
    g_assert_cmpint (count_edges (soft, evidence, limit), ==, 0);
  }
}

/* The two sides of a blurred hair are close together, which makes each look steep. */
static void
test_a_blurred_thin_line_is_not_sharp (void)
{
  for (int soft = 0; soft < 2; soft++) {
    g_autoptr (Grey) line = grey_new (96, 96, 0);

    for (int i = 0; i < 96 * 96; i++) {
      const int x = i % 96, y = i / 96;

      line->pixels[i] =
          (guint8) (60 + 120 * exp (-pow ((x - 40 - 0.2 * y) / (soft ? 2 : 0.7), 2) / 2));
    }
    g_assert_cmpint (count_edges (line, RELAX_EVIDENCE_MULTISCALE, 0), >, 180);
    g_assert_cmpfloat_with_epsilon (
        count_edges (line, RELAX_EVIDENCE_MULTISCALE, 1), soft ? 0 : 192, 8);
  }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/focus/limit", test_the_limit_is_in_pixels_of_blur);
  g_test_add_func ("/focus/thin-line", test_a_blurred_thin_line_is_not_sharp);
  return g_test_run ();
}
