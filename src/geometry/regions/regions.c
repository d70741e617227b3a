/* SPDX-License-Identifier: MIT */
#include "geometry/regions/regions.h"

#include "base/ranking.h"

struct RegionFinder {
  BlobFinder *blobs;
  uint64_t ranks[RELAX_MAX_REGIONS];
  RelaxRegion *regions;
  RelaxPoint *points;
};

RegionFinder *
rlx_region_finder_new (Arena *arena, const Compute *compute, const Scene *scene)
{
  RegionFinder *finder = rlx_arena_alloc (arena, 1, sizeof *finder);

  if (finder) {
    finder->blobs = rlx_blob_finder_new (arena, compute, scene);
    finder->regions = rlx_arena_alloc (arena, RELAX_MAX_REGIONS, sizeof (RelaxRegion));
    finder->points = rlx_arena_alloc (arena, RELAX_MAX_POINTS, sizeof (RelaxPoint));
  }
  return finder;
}

/* Classes that are asked for one by one have regions of their own. Otherwise a thing may have
 * several, as a particle has a dark rim and a bright middle. */
static bool
keeps_classes_apart (const RelaxSettings *settings)
{
  return !settings->invert &&
         (settings->select == RELAX_SELECT_ALL || settings->select == RELAX_SELECT_IDS);
}

static RelaxRegion
region_of (const Sighting *sighting)
{
  const Body *body = &sighting->blob->body;

  return (RelaxRegion){
    .id = sighting->id,
    .cx = body->centre[AXIS_X],
    .cy = body->centre[AXIS_Y],
    .mean = sighting->blob->mean,
    .class_id = sighting->blob->label,
    .x = (int32_t) body->low[AXIS_X],
    .y = (int32_t) body->low[AXIS_Y],
    .width = (int32_t) (body->high[AXIS_X] - body->low[AXIS_X]),
    .height = (int32_t) (body->high[AXIS_Y] - body->low[AXIS_Y]),
    .area = body->area,
    .age = sighting->age,
  };
}

Geometry
rlx_regions_find (
    RegionFinder *finder, Tracker *tracker, const Segmentation *segmentation, LabelSet selected)
{
  const RelaxSettings *settings = segmentation->request->settings;
  const BlobList blobs =
      rlx_blobs_find (finder->blobs, segmentation, selected, keeps_classes_apart (settings));
  Ranking ranking = { .keys = finder->ranks, .capacity = RELAX_MAX_REGIONS };
  Geometry geometry = { .regions = finder->regions, .points = finder->points };
  int count;
  const Sighting *sightings =
      rlx_tracker_follow (tracker, segmentation->scene, finder->blobs, &blobs, &count);
  bool has_room = true;

  for (int i = 0; i < count; i++) {
    if (sightings[i].blob->body.area >= settings->min_area)
      rlx_ranking_offer (&ranking, sightings[i].blob->body.area, i);
  }
  rlx_ranking_sort (&ranking);
  for (; geometry.n_regions < ranking.count; geometry.n_regions++) {
    const Sighting *sighting = &sightings[ranking_item (&ranking, geometry.n_regions)];
    RelaxRegion *region = &geometry.regions[geometry.n_regions];

    *region = region_of (sighting);
    region->first_point = geometry.n_points;
    region->n_points = has_room ? rlx_blobs_outline (finder->blobs, sighting->blob, &geometry) : 0;
    has_room = region->n_points > 0;
  }
  geometry.truncated = blobs.truncated || ranking.overflowed || !has_room;
  return geometry;
}
