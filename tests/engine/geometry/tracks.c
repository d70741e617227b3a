/* SPDX-License-Identifier: MIT */
/* Ids, as things move, touch, cross, hide and leave. */
#include <math.h>

#include "watch.h"

#define WIDTH 200
#define HEIGHT 72
#define MOST_THINGS 6

typedef struct {
  double x, y;
  int radius; /* 0 while it is not there */
  gboolean is_square;
} Thing;

typedef struct {
  int n_things, n_frames;
  Thing (*place) (int index, int frame);
  Rect screen; /* hides what is behind it */
  /* Unless it is this near another or the screen, a thing must be reported where it is. Negative
   * lets it overlap. */
  double clearance;
} Story;

static Grey *
draw (const Story *story, int frame)
{
  Grey *picture = grey_new (WIDTH, HEIGHT, 40);

  for (int i = 0; i < story->n_things; i++) {
    const Thing thing = story->place (i, frame);

    for (int y = MAX ((int) thing.y - thing.radius, 0); y < MIN (thing.y + thing.radius, HEIGHT);
         y++) {
      for (int x = MAX ((int) thing.x - thing.radius, 0); x < MIN (thing.x + thing.radius, WIDTH);
           x++) {
        if (thing.radius > 0 &&
            (thing.is_square || hypot (x + 0.5 - thing.x, y + 0.5 - thing.y) < thing.radius))
          *grey_at (picture, x, y) = 200;
      }
    }
  }
  grey_fill (picture, story->screen, 40);
  return picture;
}

static gboolean
is_in_the_clear (const Story *story, int index, int frame)
{
  const Thing thing = story->place (index, frame);
  gboolean clear = thing.radius > 0 && thing.x > thing.radius && thing.x < WIDTH - thing.radius &&
                   (thing.x + thing.radius <= story->screen.x ||
                       thing.x - thing.radius >= story->screen.x + story->screen.width);

  for (int i = 0; i < story->n_things; i++) {
    const Thing other = story->place (i, frame);

    clear &= i == index || other.radius == 0 ||
             hypot (other.x - thing.x, other.y - thing.y) >=
                 thing.radius + other.radius + story->clearance;
  }
  return clear;
}

static Watch *
watch_bright_things (void)
{
  Watch *watch = watch_new ();

  watch_give_means (watch);
  watch->settings.select = RELAX_SELECT_BRIGHTEST;
  return watch;
}

/* Each thing has one id of its own throughout, and no other id is ever given. */
static void
test_story (gconstpointer data)
{
  const Story *story = data;
  g_autoptr (Watch) watch = watch_bright_things ();
  guint64 ids[MOST_THINGS] = { 0 };
  int births[MOST_THINGS] = { 0 };

  for (int frame = 0; frame < story->n_frames; frame++) {
    g_autoptr (Grey) picture = draw (story, frame);

    watch_show (watch, picture);
    for (int i = 0; i < watch->count; i++)
      g_assert_cmpuint (watch->regions[i].id, <=, story->n_things);
    for (int i = 0; i < story->n_things; i++) {
      const Thing thing = story->place (i, frame);
      const RelaxRegion *region = watch_find (watch, thing.x, thing.y, 1);

      if (!is_in_the_clear (story, i, frame))
        continue;
      if (!region || (ids[i] && (region->id != ids[i] || frame - region->age != births[i])))
        g_error ("thing %d is %s in frame %d", i, region ? "taken for another" : "missed", frame);
      g_assert_cmpfloat_with_epsilon (
          region->area / ((thing.is_square ? 4 : G_PI) * thing.radius * thing.radius), 1, 0.12);
      g_assert_cmpint (region->n_points, >=, 4);
      ids[i] = region->id;
      births[i] = frame - region->age;
    }
  }
  for (int i = 0; i < story->n_things; i++) {
    g_assert_cmpuint (ids[i], >, 0);
    for (int other = 0; other < i; other++)
      g_assert_cmpuint (ids[i], !=, ids[other]);
  }
}

/* Each moves by more than its size, and by nearly the gap to the next. */
static Thing
speeding (int index, int frame)
{
  return (Thing){ -10 - 40 * index + 17.5 * frame, 30, 5, FALSE };
}

static Thing
brushing (int index, int frame)
{
  return index ? (Thing){ 150 - 2.5 * frame, 46, 12, FALSE }
               : (Thing){ 50 + 2 * frame, 26, 9, FALSE };
}

static Thing
crossing (int index, int frame)
{
  return index ? (Thing){ 160 - 3 * frame, 36, 10, FALSE }
               : (Thing){ 40 + 3 * frame, 35, 10, FALSE };
}

static Thing
bouncing (int index, int frame)
{
  const double gap = 9.5 + 4 * abs (frame - 10);

  return (Thing){ 100 + (index ? gap : -gap), 35, 10, FALSE };
}

/* They run into each other at a gate, wait, and go on together out of the picture. */
static Thing
queuing (int index, int frame)
{
  return (Thing){ MIN (100 - 40 * index + 5 * frame, 130 - 16 * index) + 4 * MAX (frame - 30, 0),
    30 + 3 * index, 8, TRUE };
}

static Thing
blinking (int index, int frame)
{
  return (Thing){ 20 + 4 * frame, 20 + 30 * index, index == 0 && frame >= 10 && frame < 18 ? 0 : 8,
    FALSE };
}

static Thing
passing (int index, int frame)
{
  return (Thing){ 50 - 38 * index + 4.3 * frame, 36, 10, FALSE };
}

/* The second comes in where the first has just gone out. */
static Thing
leaving (int index, int frame)
{
  return index ? (Thing){ 265 - 4 * frame, 30, frame > 13 ? 8 : 0, FALSE }
               : (Thing){ 160 + 4 * frame, 30, 8, FALSE };
}

static Thing
returning_late (int index, int frame)
{
  return (Thing){ 100, 30, (index ? frame > 22 : frame < 4) ? 8 : 0, FALSE };
}

/* Two prongs of a fork come into view before what joins them. */
static void
test_parts_of_one_thing_become_one (void)
{
  g_autoptr (Watch) watch = watch_bright_things ();

  for (int length = 10; length < 90; length += 2) {
    g_autoptr (Grey) picture = grey_new (WIDTH, HEIGHT, 40);
    const int left = MAX (length - 74, 0);

    grey_fill (picture, (Rect){ left, 10, length - left, 12 }, 200);
    grey_fill (picture, (Rect){ left, 30, length - left, 12 }, 200);
    grey_fill (picture, (Rect){ left, 10, MAX (length - 70, 0) - left, 32 }, 200);
    watch_show (watch, picture);
    g_assert_cmpint (watch->count, ==, length > 70 ? 1 : 2);
  }
}

static void
test_ids_are_never_given_again (void)
{
  g_autoptr (Watch) watch = watch_bright_things ();
  g_autoptr (Grey) picture = grey_new (WIDTH, HEIGHT, 40);

  grey_disc (picture, 100, 36, 10, 200);
  watch_show (watch, picture);
  g_assert_true (watch->regions->id == 1 && watch->regions->age == 1);

  /* The thing is still the same one. */
  watch->settings.roi = (RelaxRoi){ 1, { 2 }, { { 60, 8 }, { 150, 70 } } };
  watch->settings.warm_start = FALSE;
  watch_show (watch, picture);
  g_assert_true (watch->regions->id == 1 && watch->regions->age == 2);

  relax_engine_reset (watch->engine);
  watch_show (watch, picture);
  g_assert_true (watch->regions->id == 2 && watch->regions->age == 1);
}

/* Only the scene's own motion tells that each thing has not just stayed as its neighbour. */
static void
test_a_jerk_of_the_camera (void)
{
  g_autoptr (Watch) watch = watch_bright_things ();
  guint64 id = 0;

  for (int frame = 0; frame < 6; frame++) {
    const int shift = frame < 5 ? 0 : 18;
    g_autoptr (Grey) picture = grey_blobs (320, 200, 4, 16, 3, shift);

    for (int i = 0; i < picture->width * picture->height; i++)
      picture->pixels[i] -= 40;
    for (int i = 0; i < 3; i++)
      grey_disc (picture, 120 + 24 * i + shift, 100, 4, 200);
    watch_show (watch, picture);
    g_assert_cmpint (watch->count, ==, 3);
    id = id ? id : watch_find (watch, 144.5, 100.5, 1)->id;
    g_assert_cmpuint (watch_find (watch, 144.5 + shift, 100.5, 1)->id, ==, id);
  }
}

int
main (int argc, char **argv)
{
  static const struct {
    const char *path;
    Story story;
  } stories[] = {
    { "/tracks/speeding", { 6, 22, speeding, .clearance = 0 } },
    { "/tracks/brushing", { 2, 40, brushing, .clearance = -2 } },
    { "/tracks/crossing", { 2, 36, crossing, .clearance = -1 } },
    { "/tracks/bouncing", { 2, 20, bouncing, .clearance = -2 } },
    { "/tracks/queuing", { 3, 60, queuing, .clearance = -1 } },
    { "/tracks/blinking", { 2, 25, blinking, .clearance = 0 } },
    { "/tracks/behind-a-screen", { 2, 40, passing, .screen = { 90, 0, 44, HEIGHT } } },
    { "/tracks/leaving", { 2, 24, leaving, .clearance = 0 } },
    { "/tracks/returning-late", { 2, 25, returning_late, .clearance = 0 } },
  };

  g_test_init (&argc, &argv, NULL);
  for (guint i = 0; i < G_N_ELEMENTS (stories); i++)
    g_test_add_data_func (stories[i].path, &stories[i].story, test_story);
  g_test_add_func ("/tracks/parts-of-one-thing-become-one", test_parts_of_one_thing_become_one);
  g_test_add_func ("/tracks/ids-are-never-given-again", test_ids_are_never_given_again);
  g_test_add_func ("/tracks/a-jerk-of-the-camera", test_a_jerk_of_the_camera);
  return g_test_run ();
}
