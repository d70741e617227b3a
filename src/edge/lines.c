/* SPDX-License-Identifier: MIT */
/* The line detector: traces chains at several scales, relaxes them, and draws those that are left.
 * See docs/algorithms-edges.md. */
#include "edge/draw/sheet_kernels.h"
#include "edge/evidence/evidence.h"
#include "edge/model.h"
#include "edge/relax/relaxer.h"

typedef struct {
  const Compute *compute;
  const Scene *scene;
  const SheetKernels *kernels;
  Plane redrawn;
  const Evidence *evidence;
  void *finder;
  ChainRelaxer *relaxer;
  Trails trails;
  Sheet sheet;

  const ChainList *list;
  bool warm;
  int n_areas, borders[RELAX_MAX_THREADS + 1]; /* their rows */
  int first_gap_band;
} Lines;

static void *
create (Arena *arena, const Compute *compute, const Scene *scene, const RelaxSettings *settings)
{
  const Evidence *evidence = settings->evidence == RELAX_EVIDENCE_OUTLINES
                                 ? &rlx_outline_evidence
                                 : &rlx_multiscale_evidence;
  Lines *lines = rlx_arena_alloc (arena, 1, sizeof *lines);

  if (lines)
    *lines = (Lines){
      .compute = compute,
      .scene = scene,
      .kernels = ISA_KERNELS (rlx_sheet_kernels, compute->isa),
      .redrawn = rlx_plane_new (arena, scene->due.width, scene->due.height),
      .evidence = evidence,
      .finder = evidence->create (arena, compute, scene),
      .relaxer = rlx_chain_relaxer_new (arena, compute),
      .trails = rlx_trails_new (arena, scene),
      .sheet = rlx_sheet_new (arena, scene),
    };
  return lines;
}

/* Each task follows the whole of every chain that enters its rows, so how the frame is shared out
 * changes nothing but the time. */
static Area
area_of (const Lines *lines, int task)
{
  return (Area){ lines->redrawn, { lines->borders[task], lines->borders[task + 1] } };
}

/* Gives each worker about as many points. */
static void
share_out_rows (Lines *lines)
{
  const int height = lines->scene->height, n_bands = divide_up (height, GAP_BAND_ROWS);
  const ChainList *list = lines->list;
  int points[RELAX_MAX_SIZE / GAP_BAND_ROWS] = { 0 };
  int64_t total = 0, given = 0;

  lines->n_areas = workers_in_use (&lines->compute->workers);
  for (const Chain *chain = list->chains; chain < list->chains + list->count && lines->n_areas > 1;
       chain++) {
    points[clamp_int ((chain->rows.first + chain->rows.end) / 2, 0, height - 1) / GAP_BAND_ROWS] +=
        chain->count;
    total += chain->count;
  }
  for (int area = 1, band = 0; area < lines->n_areas; area++) {
    for (; band + 1 < n_bands && (given + points[band] / 2) * lines->n_areas <= total * area;
         band++)
      given += points[band];
    lines->borders[area] = band * GAP_BAND_ROWS;
  }
  lines->borders[lines->n_areas] = height;
}

static void
prepare_task (void *context, int task, int worker)
{
  const Lines *lines = context;
  const Area area = area_of (lines, task);

  (void) worker;
  rlx_trails_lay (&lines->trails, &area, lines->list);
  rlx_sheet_wipe (&lines->sheet, &area, lines->warm);
}

static void
draw_task (void *context, int task, int worker)
{
  const Lines *lines = context;
  const Area area = area_of (lines, task);

  (void) worker;
  rlx_sheet_draw (&lines->sheet, &area, lines->list, &lines->trails);
}

static void
close_task (void *context, int task, int worker)
{
  const Lines *lines = context;

  (void) worker;
  rlx_sheet_close_gaps (&lines->sheet, &lines->redrawn, lines->first_gap_band + 2 * task);
}

static void
analyse (void *state, const Request *request, RelaxStats *stats)
{
  Lines *lines = state;
  const Workers *workers = &lines->compute->workers;
  const int n_gap_bands = divide_up (lines->scene->height, GAP_BAND_ROWS);
  ChainRule rule = rlx_chain_rule (request->settings);
  Effort effort;

  lines->warm = is_warm (request);
  lines->sheet.keeps_marks = request->wants_marks;
  lines->sheet.keeps_offsets = request->wants_detail;
  rule.focus = rlx_focus_choose (lines->scene, request->settings->max_blur);
  rule.trails = lines->warm ? &lines->trails : NULL;
  rule.sides = lines->evidence->has_sides;
  rule.bend_cost = rule.sides ? rlx_edge_model.bend_cost : rlx_edge_model.outline_bend_cost;
  rlx_worklist_mark (lines->scene, &lines->redrawn);
  lines->list = lines->evidence->find (
      lines->finder, &lines->redrawn, request->settings->sensitivity, rule.trails);
  effort = rlx_chains_relax (lines->relaxer, lines->list, &rule);
  share_out_rows (lines);
  rlx_workers_run (workers, lines->n_areas, prepare_task, lines);
  rlx_workers_run (workers, lines->n_areas, draw_task, lines);
  for (lines->first_gap_band = 0; lines->first_gap_band < 2; lines->first_gap_band++)
    rlx_workers_run (
        workers, divide_up (n_gap_bands - lines->first_gap_band, 2), close_task, lines);
  report (lines->scene, effort, lines->kernels->count_edges (&lines->sheet), stats);
}

static const uint8_t *
map_row (const void *state, RelaxOutput map, int y, uint8_t *spare)
{
  const Lines *lines = state;

  lines->kernels->show (&lines->sheet, map, y, spare);
  return spare;
}

static Drawing
drawing (const void *state)
{
  const Sheet *sheet = &((const Lines *) state)->sheet;

  return (Drawing){ sheet->edges, sheet->marks, sheet->offsets };
}

const Analyser rlx_line_analyser = {
  .create = create, .analyse = analyse, .map_row = map_row, .drawing = drawing
};
