#include "scene/scene.h"

#include "scene/averager.h"

struct FrameHistory {
  Source *source;
  Survey *survey;
  Averager *averager;
  bool is_empty;
};

void
rlx_frame_init (Frame *frame, Arena *arena)
{
  const int cells_x = divide_up (frame->width, CELL_SIZE),
            cells_y = divide_up (frame->height, CELL_SIZE);
  FrameHistory *history = rlx_arena_alloc (arena, 1, sizeof *history);

  if (!history)
    return;
  for (int plane = 0; plane < frame->n_planes; plane++) {
    const int step = plane ? 2 : 1;

    frame->mean[plane] =
        rlx_plane_new (arena, divide_up (frame->width, step), divide_up (frame->height, step));
    frame->cells[plane] = rlx_plane_new (arena, cells_x, cells_y);
  }
  frame->age = rlx_plane_new (arena, cells_x, cells_y);
  frame->due = rlx_plane_new (
      arena, divide_up (frame->width, TILE_WIDTH), divide_up (frame->height, TILE_HEIGHT));
  frame->history = history;
  history->source = rlx_source_new (arena, frame->width, frame->team.size, frame->isa);
  history->survey = rlx_survey_new (arena, frame);
  history->averager = rlx_averager_new (arena, frame);
  history->is_empty = true;
}

void
rlx_frame_forget (Frame *frame)
{
  frame->history->is_empty = true;
}

/* Carries a plane over to a new window on 16-bit input. */
static void
change_levels (const Plane *plane, const Levels *from, const Levels *to)
{
  const Exposure change = levels_change (from, to);
  const int end = round_up (plane->width, ROW_ALIGN) + ROW_ALIGN;

  for (int y = 0; y < plane->height; y++) {
    int16_t *row = plane_row (plane, y);

    for (int x = -ROW_ALIGN; x < end; x++)
      row[x] =
          (int16_t) clamp_int ((int) (change.offset + change.gain * (float) row[x]), 0, UNITS_MAX);
  }
}

void
rlx_frame_advance (
    Frame *frame, const RelaxImage *image, const RelaxSettings *settings, bool all_due)
{
  FrameHistory *history = frame->history;
  const Levels before = frame->levels;
  const Findings *findings;
  bool new_levels;

  frame->fresh = history->is_empty || !settings->warm_start;
  history->is_empty = false;
  if (frame->fresh)
    rlx_source_forget (history->source);
  rlx_source_open (history->source, image, &frame->levels, &frame->picture);
  new_levels =
      !frame->fresh && (frame->levels.gain != before.gain || frame->levels.offset != before.offset);
  if (new_levels) {
    change_levels (&frame->mean[0], &before, &frame->levels);
    change_levels (&frame->cells[0], &before, &frame->levels);
  }

  findings = rlx_survey_take (history->survey, history->source, frame->fresh, new_levels);
  frame->cut = findings->cut;
  frame->activity = findings->activity;
  for (int plane = 0; plane < frame->n_planes; plane++) {
    frame->noise[plane] = findings->noise[plane];
    frame->contrast[plane] = findings->contrast[plane];
  }
  for (int scale = 0; settings->sigma > 0 && scale < NOISE_SCALES; scale++)
    frame->noise[0].white[scale] =
        clamp_float ((float) settings->sigma * frame->levels.gain, 1, UNITS_MAX);

  rlx_averager_run (history->averager, history->source, findings, all_due || new_levels);
}
