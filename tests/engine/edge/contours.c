/* SPDX-License-Identifier: MIT */
/* The lines of the picture, as points. */
#include <math.h>

#include "drive.h"
#include "shapes.h"

typedef struct {
  RelaxEngine *engine;
  Grey *edges;
  RelaxStats stats;
  const RelaxContour *contours;
  const RelaxPoint *points;
  int count, n_points;
} Tracing;

static Tracing
tracing_new (RelaxEvidence evidence, const RelaxRoi *roi)
{
  RelaxSettings settings = drive_settings (RELAX_KIND_EDGES);

  settings.contours = TRUE;
  settings.evidence = evidence;
  settings.roi = roi ? *roi : (RelaxRoi){ 0 };
  return (Tracing){ .engine = drive_engine (RELAX_KIND_EDGES, &settings) };
}

static void
tracing_clear (Tracing *tracing)
{
  relax_engine_free (tracing->engine);
  g_free (tracing->edges);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Tracing, tracing_clear)

static void
trace (Tracing *tracing, const Grey *picture)
{
  g_free (tracing->edges);
  tracing->edges = grey_process (tracing->engine, picture, RELAX_OUTPUT_EDGES, &tracing->stats);
  tracing->contours = relax_engine_get_contours (tracing->engine, &tracing->count);
  tracing->points = relax_engine_get_points (tracing->engine, &tracing->n_points);
}

/* Positive if the points run clockwise on the screen. */
static double
area_within (const RelaxPoint *points, int count)
{
  double twice = 0;

  for (int i = 0; i < count; i++)
    twice += points[i].x * points[(i + 1) % count].y - points[(i + 1) % count].x * points[i].y;
  return twice / 2;
}

static void
test_a_disc_is_one_closed_line_to_a_tenth_of_a_pixel (void)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (1);

  for (int i = 0; i < 12; i++) {
    const double x = g_rand_double_range (rand, 60, 68), y = g_rand_double_range (rand, 60, 68);
    const double radius = g_rand_double_range (rand, 15, 50);
    const RelaxRoi roi = { 1, { 2 }, { { 8, 8 }, { 125, 128 } } };
    g_autoptr (Grey) clean =
        shapes_soft_disc (128, 128, x, y, radius, 0.8, i % 2 ? 60 : 180, i % 2 ? 180 : 60);
    g_autoptr (Grey) picture = grey_noisy (clean, 3, FALSE, rand);
    g_auto (Tracing) tracing = tracing_new (RELAX_EVIDENCE_MULTISCALE, i % 3 ? NULL : &roi);
    double squares = 0;

    trace (&tracing, picture);
    g_assert_cmpint (tracing.count, ==, 1);
    g_assert_true (tracing.contours->closed);
    g_assert_cmpfloat (tracing.contours->strength, >, 0.95);
    for (const RelaxPoint *at = tracing.points; at < tracing.points + tracing.n_points; at++)
      squares += pow (hypot (at->x - 0.5 - x, at->y - 0.5 - y) - radius, 2);
    g_assert_cmpfloat (sqrt (squares / tracing.n_points), <, 0.08);
    /* The brighter side is on the right. */
    g_assert_cmpfloat_with_epsilon (
        area_within (tracing.points, tracing.n_points) / (G_PI * radius * radius), i % 2 ? 1 : -1,
        0.01);
  }
}

/* Most tiles of a still scene are not looked at again, and must keep their lines. */
static void
test_they_are_the_lines_of_the_picture (void)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (2);

  for (RelaxEvidence evidence = 0; evidence <= RELAX_EVIDENCE_OUTLINES; evidence++) {
    g_auto (Tracing) tracing = tracing_new (evidence, NULL);
    g_autoptr (Grey) drawn = grey_new (130, 96, 0);
    int next = 0;

    for (int frame = 0; frame < (evidence == RELAX_EVIDENCE_DIFFERENCES ? 2 : 12); frame++) {
      g_autoptr (Grey) clean = grey_blobs (130, 96, 4, 40, 7, 0);
      g_autoptr (Grey) picture = NULL;

      grey_disc (clean, 20 + 3 * frame, 30, 9, 250);
      picture = grey_noisy (clean, 3, FALSE, rand);
      trace (&tracing, picture);
    }
    for (const RelaxContour *line = tracing.contours; line < tracing.contours + tracing.count;
         line++) {
      g_assert_cmpint (line->first_point, ==, next);
      g_assert_cmpint (line->n_points, <=, line[-(line > tracing.contours)].n_points);
      for (; next < line->first_point + line->n_points; next++) {
        const RelaxPoint *at = tracing.points + next, *before = at - (next > line->first_point);

        g_assert_cmpfloat (hypotf (at->x - before->x, at->y - before->y), <, 3.5);
        *grey_at (drawn, MIN ((int) at->x, 129), MIN ((int) at->y, 95)) = 255;
      }
    }
    g_assert_cmpint (next, ==, tracing.n_points);
    g_assert_cmpfloat (grey_edge_f (drawn, tracing.edges), >,
        evidence == RELAX_EVIDENCE_DIFFERENCES ? 0.98 : 0.995);
    g_assert_cmpint (tracing.n_points, >, 5 * tracing.count);
    g_assert_false (tracing.stats.truncated);
  }
}

static void
test_a_clean_rectangle_is_one_closed_line (void)
{
  for (int i = 0; i < 32; i++) {
    g_autoptr (Grey) picture = grey_new (128, 96, i < 16 ? 90 : 214);
    g_auto (Tracing) tracing = tracing_new (RELAX_EVIDENCE_MULTISCALE, NULL);

    grey_fill (picture, (Rect){ 80 + i % 4, 56 + i / 4, 20, 16 }, i < 16 ? 214 : 90);
    trace (&tracing, picture);
    g_assert_cmpint (tracing.count, ==, 1);
    g_assert_true (tracing.contours->closed);
  }
}

static void
test_a_stem_ends_on_its_bar (void)
{
  g_autoptr (Grey) picture = grey_new (96, 80, 220);
  g_auto (Tracing) tracing = tracing_new (RELAX_EVIDENCE_MULTISCALE, NULL);
  int n_meetings = 0;

  grey_fill (picture, (Rect){ 0, 30, 40, 50 }, 30);
  grey_fill (picture, (Rect){ 40, 30, 56, 50 }, 110);
  trace (&tracing, picture);
  g_assert_cmpint (tracing.count, ==, 2);
  g_assert_false (tracing.contours[0].closed || tracing.contours[1].closed);
  for (int i = 0; i < tracing.contours[0].n_points; i++) {
    const RelaxPoint at = tracing.points[i];
    const RelaxPoint ends[] = { tracing.points[tracing.contours[1].first_point],
      tracing.points[tracing.n_points - 1] };

    n_meetings +=
        (at.x == ends[0].x && at.y == ends[0].y) || (at.x == ends[1].x && at.y == ends[1].y);
  }
  g_assert_cmpint (n_meetings, ==, 1);
}

static void
test_the_longest_are_kept (void)
{
  enum {
    PITCH = 8,
    SIDE = 190 * PITCH
  };
  g_autoptr (Grey) picture = grey_new (SIDE, SIDE, 40);
  g_auto (Tracing) tracing = tracing_new (RELAX_EVIDENCE_MULTISCALE, NULL);

  for (int i = 0; i < 190 * 190; i++)
    grey_fill (picture, (Rect){ i % 190 * PITCH + 2, i / 190 * PITCH + 2, 4, 4 }, 220);
  grey_fill (picture, (Rect){ 0, SIDE - 3 * PITCH, SIDE, 3 * PITCH }, 40);
  grey_fill (picture, (Rect){ 0, SIDE - PITCH, SIDE, PITCH }, 220);
  trace (&tracing, picture);
  g_assert_true (tracing.stats.truncated);
  g_assert_cmpint (tracing.count, ==, RELAX_MAX_CONTOURS);
  g_assert_cmpint (tracing.contours->n_points, ==, SIDE);
}

static void
test_they_can_be_turned_on_and_off (void)
{
  g_autoptr (Grey) picture = shapes_soft_disc (96, 96, 48.3, 47.6, 30, 0.8, 60, 180);
  g_auto (Tracing) tracing = tracing_new (RELAX_EVIDENCE_MULTISCALE, NULL);
  RelaxSettings settings = drive_settings (RELAX_KIND_EDGES);

  for (int frame = 0; frame < 22; frame++) {
    settings.contours = frame == 20;
    g_assert_cmpint (relax_engine_configure (tracing.engine, &settings), ==, RELAX_OK);
    trace (&tracing, picture);
    g_assert_cmpint (tracing.count, ==, settings.contours);
    for (const RelaxPoint *at = tracing.points; at && at < tracing.points + tracing.n_points; at++)
      g_assert_cmpfloat_with_epsilon (hypot (at->x - 48.8, at->y - 48.1), 30, 0.15);
  }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/contours/disc", test_a_disc_is_one_closed_line_to_a_tenth_of_a_pixel);
  g_test_add_func ("/contours/as-in-the-picture", test_they_are_the_lines_of_the_picture);
  g_test_add_func ("/contours/junction", test_a_stem_ends_on_its_bar);
  g_test_add_func ("/contours/limit", test_the_longest_are_kept);
  g_test_add_func ("/contours/on-and-off", test_they_can_be_turned_on_and_off);
  g_test_add_func ("/contours/rectangle", test_a_clean_rectangle_is_one_closed_line);
  return g_test_run ();
}
