/* SPDX-License-Identifier: MIT */
#include "watch.h"

#include <math.h>

Watch *
watch_new (void)
{
  Watch *watch = g_new0 (Watch, 1);

  watch->engine = relax_engine_new (RELAX_KIND_SEGMENTS);
  relax_settings_init (&watch->settings, RELAX_KIND_SEGMENTS);
  watch->settings.regions = TRUE;
  return watch;
}

void
watch_free (Watch *watch)
{
  relax_engine_free (watch->engine);
  g_free (watch->labels);
  g_free (watch);
}

void
watch_give_means (Watch *watch)
{
  watch->settings.n_means = 3;
  watch->settings.sigma = 2;
  for (int id = 0; id < 3; id++)
    watch->settings.means[id].grey = 40 + 80 * id;
}

void
watch_image (Watch *watch, const RelaxImage *image)
{
  g_free (watch->labels);
  watch->labels = grey_new (image->width, image->height, 0);
  g_assert_cmpint (relax_engine_configure (watch->engine, &watch->settings), ==, RELAX_OK);
  g_assert_cmpint (
      relax_engine_process (watch->engine, image,
          &(RelaxTarget){ RELAX_OUTPUT_LABELS, grey_image (watch->labels) }, 1, &watch->stats),
      ==, RELAX_OK);
  watch->regions = relax_engine_get_regions (watch->engine, &watch->count);
  watch->points = relax_engine_get_points (watch->engine, &watch->n_points);
}

void
watch_show (Watch *watch, const Grey *picture)
{
  const RelaxImage image = grey_image (picture);

  watch_image (watch, &image);
}

const RelaxRegion *
watch_find (const Watch *watch, double x, double y, double reach)
{
  const RelaxRegion *found = NULL;
  int count = 0;

  for (int i = 0; i < watch->count; i++) {
    if (hypot (watch->regions[i].cx - x, watch->regions[i].cy - y) <= reach) {
      found = &watch->regions[i];
      count++;
    }
  }
  return count == 1 ? found : NULL;
}
