/* SPDX-License-Identifier: MIT */
/* Reads its input as a script of calls to the public API, and plays it to two engines: one with
 * the best instruction set and any number of threads, one with the baseline and one thread.
 * Neither may crash, and they must agree. */
#include <math.h>

#include "drive.h"

#define MAX_STEPS 12
#define MAX_PIXELS 20000
#define MAX_TILE_BYTES 32

typedef struct {
  const guint8 *bytes;
  gsize left;
} Script;

typedef struct {
  RelaxKind kind;
  RelaxEngine *fast, *plain;
  int n_threads; /* fixed, since a change would restart only the fast engine */
  Canvas *input;
  GRand *rand;
} Players;

int LLVMFuzzerTestOneInput (const guint8 *bytes, gsize size);

/* From 0 to `limit` - 1, and 0 once the script has ended. */
static int
take (Script *script, int limit)
{
  int value = 0;

  for (int reach = 1; reach < limit && script->left > 0; reach *= 256, script->left--)
    value = value << 8 | *script->bytes++;
  return value % limit;
}

/* Spread over many magnitudes, and now and then out of range. */
static double
take_real (Script *script, double low, double high)
{
  const int code = take (script, 256);

  if (code >= 253)
    return (double[]){ NAN, -1, INFINITY }[code - 253];
  return low + (high - low) * pow (code / 252.0, 4);
}

static void
apply (Players *players, RelaxSettings settings)
{
  settings.n_threads = players->n_threads;

  const RelaxStatus status = relax_engine_configure (players->fast, &settings);

  settings.n_threads = 1;
  g_assert_cmpint (relax_engine_configure (players->plain, &settings), ==, status);
}

/* Mostly within the frame, and now and then far out or not a number. */
static float
take_coordinate (Script *script)
{
  const int code = take (script, 256);

  return code < 250 ? (float) (code * code) / 150 - 10
                    : (float[]){ 0, 0.5f, 1e6f, -1e6f, 1e9f, NAN }[code - 250];
}

static void
take_roi (Script *script, RelaxRoi *roi)
{
  RelaxPoint *point = roi->points;

  roi->n_shapes = take (script, 2) ? take (script, 4) : 0;
  for (int shape = 0; shape < roi->n_shapes; shape++) {
    roi->n_points[shape] = (uint16_t) (2 + take (script, 5));
    for (int i = 0; i < roi->n_points[shape]; i++, point++) {
      point->x = take_coordinate (script);
      point->y = take_coordinate (script);
    }
  }
}

static void
configure (Players *players, Script *script)
{
  RelaxSettings settings = drive_settings (players->kind);

  settings.regions = settings.contours = take (script, 4) > 0;
  settings.select = take (script, RELAX_SELECT_COLOR + 1);
  settings.select_ids = (uint32_t) take (script, 256) * 0x1010101;
  settings.select_color = (uint32_t) take (script, 1 << 24);
  settings.invert = take (script, 4) == 3;
  settings.min_area = take (script, 8) == 7 ? G_MAXINT : take (script, 40);
  take_roi (script, &settings.roi);
  settings.p_e = take_real (script, RELAX_MIN_P_E, RELAX_MAX_P_E);
  settings.iterations = take (script, RELAX_MAX_ITERATIONS + 2);
  settings.sigma = take (script, 2) ? take_real (script, 0, RELAX_MAX_SAMPLE) : 0;
  settings.warm_start = take (script, 4) < 3;
  settings.color = take (script, 2);
  settings.sensitivity = take_real (script, 0, 1);
  settings.evidence = take (script, RELAX_EVIDENCE_OUTLINES + 1);
  settings.update = take (script, RELAX_UPDATE_KITTLER_HANCOCK_EXTENDED + 1);
  settings.overlay_color = (uint32_t) take (script, 1 << 16) * 0x10001;
  settings.background_color = take (script, 2) ? (uint32_t) take (script, 1 << 16) * 0x10001 : 0;
  settings.line_width = take (script, 2) ? take_real (script, 1, RELAX_MAX_LINE_WIDTH) : 1;
  settings.max_blur = take (script, 4) == 3 ? take_real (script, 0, RELAX_MAX_BLUR) : 0;
  settings.model = take (script, RELAX_MODEL_LEVELS + 1);
  settings.transfer = take (script, RELAX_TRANSFER_HLG + 1);
  settings.classes = RELAX_MIN_CLASSES + take (script, RELAX_MAX_CLASSES);
  settings.n_means = take (script, 4) == 3 ? take (script, RELAX_MAX_CLASSES + 1) : 0;
  for (int i = 0; i < settings.n_means; i++) {
    settings.means[i].is_color = take (script, 2);
    if (settings.means[i].is_color)
      settings.means[i].color = (uint32_t) take (script, 1 << 24);
    else
      settings.means[i].grey = take_real (script, 0, RELAX_MAX_SAMPLE);
  }

  apply (players, settings);
}

static void
change_caps (Players *players, Script *script)
{
  const RelaxFormat format = take (script, RELAX_FORMAT_COUNT);
  const int width = 1 + take (script, 400),
            height = 1 + take (script, MIN (256, MAX_PIXELS / width));

  g_clear_pointer (&players->input, canvas_free);
  players->input = canvas_new (format, width, height, players->rand);
  players->input->image.range = take (script, RELAX_RANGE_LIMITED + 1);
  players->input->image.matrix = take (script, RELAX_MATRIX_BT2020 + 1);
  players->input->image.interlaced = take (script, 4) == 3;
  if (format == RELAX_FORMAT_AYUV64) {
    RelaxOrigin *origin = &players->input->image.origin;

    origin->depth = 8 + take (script, 9);
    origin->chroma_shift_x = take (script, 3);
    origin->chroma_shift_y = take (script, 3);
  }
  /* A canvas's rubbish depends on its address, and a script must play the same every time. */
  canvas_draw (players->input, quilt_shade, &(Quilt){ width, height, .noise = take (script, 40) });
}

/* Covers a rectangle with a pattern of blocks from the script, under noise. */
static void
draw (Canvas *canvas, Script *script, GRand *rand)
{
  const int width = canvas->image.width, height = canvas->image.height,
            top = (1 << canvas->format->depth) - 1;
  const int left = take (script, width), right = width - take (script, width - left);
  const int upper = take (script, height), lower = height - take (script, height - upper);
  const int block = take (script, 6), slant = take (script, 8),
            period = 1 + take (script, MAX_TILE_BYTES);
  const int base = take (script, top + 1), gain = 1 << take (script, canvas->format->depth - 7);
  const guint32 noise_mask = (1u << take (script, canvas->format->depth + 1)) - 1;
  const int components = CANVAS_ALPHA + take (script, 2);
  guint32 noise = g_rand_int (rand);
  int pattern[MAX_TILE_BYTES] = { 0 };

  for (int i = 0; i < period; i++)
    pattern[i] = base + gain * take (script, 256);
  for (int c = 0; c < components && canvas_has (canvas, c); c++) {
    for (int y = upper; y < lower; y++) {
      for (int x = left; x < right; x++) {
        noise = noise * 1664525 + 1013904223;
        canvas_set (canvas, c, x, y,
            (pattern[((x >> block) + (y >> block) * slant + c) % period] +
                (int) (noise >> 16 & noise_mask)) &
                top);
      }
    }
  }
}

/* Puts a cut-out or lines, in any format that they take, in the place of one of the outputs. */
static void
swap_in_alpha (Players *players, Script *script, Outputs *fast, Outputs *plain)
{
  static const RelaxFormat formats[] = { RELAX_FORMAT_RGBA, RELAX_FORMAT_BGRA, RELAX_FORMAT_ARGB,
    RELAX_FORMAT_ABGR, RELAX_FORMAT_VUYA, RELAX_FORMAT_AYUV, RELAX_FORMAT_AYUV64,
    RELAX_FORMAT_ARGB64, RELAX_FORMAT_GRAY8 };
  const gboolean of_edges = players->kind == RELAX_KIND_EDGES;
  const RelaxOutput output = of_edges ? RELAX_OUTPUT_LINES : RELAX_OUTPUT_CUTOUT;
  const RelaxFormat format = formats[take (script, (int) G_N_ELEMENTS (formats) - of_edges)];
  const RelaxImage *input = &players->input->image;
  const int slot = take (script, fast->count);
  /* A cut-out keeps what was there, so both start alike. */
  g_autoptr (Canvas) ground = canvas_new (format, input->width, input->height, players->rand);
  Outputs *const both[] = { fast, plain };

  canvas_draw (ground, quilt_shade, &(Quilt){ input->width, input->height, .noise = 9 });
  for (guint i = 0; i < G_N_ELEMENTS (both); i++) {
    canvas_free (both[i]->canvas[slot]);
    both[i]->canvas[slot] = canvas_copy (ground, players->rand);
    both[i]->targets[slot] = (RelaxTarget){ output, both[i]->canvas[slot]->image };
  }
}

static void
process (Players *players, Script *script)
{
  g_autoptr (Canvas) copy = canvas_copy (players->input, players->rand);
  g_autoptr (Outputs) fast = outputs_new (players->kind, copy, players->rand);
  g_autoptr (Outputs) plain = outputs_new (players->kind, copy, players->rand);
  const int offered = fast->count;

  if (take (script, 2))
    swap_in_alpha (players, script, fast, plain);
  /* With only one output wanted, the analysers take shorter paths. */
  fast->count = plain->count = take (script, 2) ? offered : 1;
  for (int repeats = 1 + take (script, 3); repeats > 0; repeats--) {
    outputs_fill (fast, players->fast, players->input);
    outputs_fill (plain, players->plain, copy);
    outputs_assert_equal (fast, plain);
  }
  fast->count = plain->count = offered;
}

int
LLVMFuzzerTestOneInput (const guint8 *bytes, gsize size)
{
  static const char *const caps[] = { "avx512", "avx2" };
  Script script = { bytes, size };
  Players players = { .kind = take (&script, 2),
    .rand = g_rand_new_with_seed (take (&script, 256)) };

  g_setenv ("RELAX_SIMD", caps[take (&script, 2)], TRUE);
  players.fast = drive_engine (players.kind, NULL);
  g_setenv ("RELAX_SIMD", "baseline", TRUE);
  players.plain = drive_engine (players.kind, NULL);
  players.n_threads = take (&script, 4);
  RelaxSettings settings = drive_settings (players.kind);
  settings.regions = settings.contours = TRUE;
  apply (&players, settings);

  for (int step = 0; step < MAX_STEPS && script.left > 0; step++) {
    const int action = take (&script, 8);

    if (action == 0) {
      relax_engine_reset (players.fast);
      relax_engine_reset (players.plain);
    } else if (action == 1) {
      configure (&players, &script);
    } else {
      if (action == 2 || !players.input)
        change_caps (&players, &script);
      draw (players.input, &script, players.rand);
      process (&players, &script);
    }
  }

  g_clear_pointer (&players.input, canvas_free);
  g_rand_free (players.rand);
  relax_engine_free (players.fast);
  relax_engine_free (players.plain);
  return 0;
}
