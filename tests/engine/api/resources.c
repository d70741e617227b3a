/* SPDX-License-Identifier: MIT */
/* What the engine takes from its process: memory, and the floating-point mode. The linker sends
 * the engine's allocations through the functions below. */
#include <fenv.h>
#include <sys/resource.h>

#include "drive.h"

#define NEVER (-1)

static int allocations; /* atomic */
static int failing_allocation = NEVER;

#define WRAP(name, parameters, arguments)                                                      \
  void *__real_##name parameters;                                                              \
  void *__wrap_##name parameters;                                                              \
  void *__wrap_##name parameters                                                               \
  {                                                                                            \
    return g_atomic_int_add (&allocations, 1) == failing_allocation ? NULL                     \
                                                                    : __real_##name arguments; \
  }

WRAP (malloc, (size_t size), (size))
WRAP (calloc, (size_t count, size_t size), (count, size))
WRAP (realloc, (void *old, size_t size), (old, size))
WRAP (aligned_alloc, (size_t alignment, size_t size), (alignment, size))

static const Quilt quilt = { 131, 97, .noise = 8 };

static RelaxEngine *
color_engine (RelaxKind kind)
{
  RelaxSettings settings = drive_settings (kind);

  settings.color = TRUE;
  settings.n_threads = 2;
  settings.regions = settings.contours = TRUE;
  settings.roi = (RelaxRoi){ 1, { 3 }, { { -50, 0 }, { 200, 0 }, { 60, 190 } } };
  return drive_engine (kind, &settings);
}

static void
test_no_allocation_per_frame (gconstpointer data)
{
  const RelaxKind kind = GPOINTER_TO_INT (data);
  g_autoptr (GRand) rand = g_rand_new_with_seed (1);
  g_autoptr (RelaxEngine) engine = color_engine (kind);
  g_autoptr (Canvas) input = quilt_canvas (RELAX_FORMAT_NV12, &quilt, rand);
  g_autoptr (Outputs) outputs = outputs_new (kind, input, rand);

  allocations = 0;
  g_assert_cmpint (relax_engine_process (engine, &input->image, NULL, 0, NULL), ==, RELAX_OK);
  g_assert_cmpint (allocations, >, 0);

  allocations = 0;
  for (guint32 frame = 0; frame < 40; frame++) {
    /* Rest, motion, cuts, heavy noise and a reset. */
    canvas_draw (input, quilt_shade,
        &(Quilt){ quilt.width, quilt.height, (int) (frame / 5 * (frame % 20)),
            (int) frame / 10 * 30, frame });
    if (frame == 25)
      relax_engine_reset (engine);
    outputs_fill (outputs, engine, input);
  }
  g_assert_cmpint (allocations, ==, 0);
}

static void
test_each_allocation_may_fail (gconstpointer data)
{
  const RelaxKind kind = GPOINTER_TO_INT (data);
  g_autoptr (GRand) rand = g_rand_new_with_seed (2);
  g_autoptr (RelaxEngine) healthy = color_engine (kind);
  g_autoptr (Canvas) input = quilt_canvas (RELAX_FORMAT_I420, &quilt, rand);
  g_autoptr (Outputs) expected = outputs_new (kind, input, rand);

  allocations = 0;
  outputs_fill (expected, healthy, input);

  for (int nth = allocations - 1; nth >= 0; nth--) {
    g_autoptr (RelaxEngine) engine = color_engine (kind);
    g_autoptr (Outputs) found = outputs_new (kind, input, rand);
    g_autoptr (Canvas) untouched = canvas_copy (found->canvas[0], rand);

    allocations = 0;
    failing_allocation = nth;
    g_assert_cmpint (outputs_try (found, engine, input), ==, RELAX_ERROR_MEMORY);
    failing_allocation = NEVER;
    canvas_assert_equal (found->canvas[0], untouched);

    relax_engine_reset (engine);
    outputs_fill (found, engine, input);
    outputs_assert_equal (found, expected);
  }

  allocations = failing_allocation = 0;
  g_assert_null (relax_engine_new (kind));
  failing_allocation = NEVER;
}

#ifdef CAN_CAP_MEMORY
static void
test_memory_cap (gconstpointer data)
{
  const RelaxKind kind = GPOINTER_TO_INT (data);
  g_autoptr (GRand) rand = g_rand_new_with_seed (3);
  g_autoptr (RelaxEngine) engine = drive_engine (kind, NULL);
  g_autoptr (Canvas) small = quilt_canvas (RELAX_FORMAT_GRAY8, &quilt, rand);
  g_autofree guint8 *pixels = g_malloc0_n (RELAX_MAX_SIZE, RELAX_MAX_SIZE);
  const RelaxImage huge = { RELAX_FORMAT_GRAY8, RELAX_MAX_SIZE, RELAX_MAX_SIZE, .data = { pixels },
    .stride = { RELAX_MAX_SIZE } };
  struct rlimit usual, capped;

  g_assert_no_errno (getrlimit (RLIMIT_DATA, &usual));
  capped = (struct rlimit){ 2 * (rlim_t) RELAX_MAX_SIZE * RELAX_MAX_SIZE, usual.rlim_max };
  g_assert_no_errno (setrlimit (RLIMIT_DATA, &capped));
  g_assert_cmpint (relax_engine_process (engine, &huge, NULL, 0, NULL), ==, RELAX_ERROR_MEMORY);
  g_assert_cmpint (relax_engine_process (engine, &small->image, NULL, 0, NULL), ==, RELAX_OK);
  g_assert_no_errno (setrlimit (RLIMIT_DATA, &usual));
}
#endif

static gboolean
denormals_survive (void)
{
  volatile float tiny = G_MINFLOAT;

  tiny /= 4;
  return tiny * 4 == G_MINFLOAT;
}

static void
test_floating_point_mode (gconstpointer data)
{
  static const int modes[] = { FE_UPWARD, FE_TOWARDZERO, FE_TONEAREST };
  const RelaxKind kind = GPOINTER_TO_INT (data);
  g_autoptr (GRand) rand = g_rand_new_with_seed (4);
  g_autoptr (RelaxEngine) engine = color_engine (kind);

  for (guint i = 0; i < G_N_ELEMENTS (modes); i++) {
    g_autoptr (Canvas) input = quilt_canvas (RELAX_FORMAT_GRAY16_BE + i, &quilt, rand);
    g_autoptr (Outputs) outputs = outputs_new (kind, input, rand);

    fesetround (modes[i]);
    outputs_fill (outputs, engine, input);
    g_assert_cmpint (fegetround (), ==, modes[i]);
    g_assert_true (denormals_survive ());
  }
}

/* Averages that decay towards zero on a still picture are the usual way into denormals, which are
 * slow. Making one raises the underflow flag. */
static void
test_no_denormals (gconstpointer data)
{
  const RelaxKind kind = GPOINTER_TO_INT (data);
  RelaxSettings settings = drive_settings (kind);

  settings.n_threads = 1;
  settings.color = TRUE;

  g_autoptr (GRand) rand = g_rand_new_with_seed (5);
  g_autoptr (RelaxEngine) engine = drive_engine (kind, &settings);
  g_autoptr (Canvas) noisy =
      quilt_canvas (RELAX_FORMAT_I420, &(Quilt){ 64, 48, .noise = 20 }, rand);
  g_autoptr (Canvas) flat =
      quilt_canvas (RELAX_FORMAT_I420, &(Quilt){ 64, 48, .shift = 200 }, rand);
  g_autoptr (Outputs) outputs = outputs_new (kind, noisy, rand);

  for (int frame = 0; frame < 3000; frame++) {
    feclearexcept (FE_UNDERFLOW);
    outputs_fill (outputs, engine, frame < 10 ? noisy : flat);
    if (fetestexcept (FE_UNDERFLOW))
      g_error ("underflow in frame %d", frame);
  }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  drive_add ("/resources/no-allocation-per-frame", test_no_allocation_per_frame);
  drive_add ("/resources/each-allocation-may-fail", test_each_allocation_may_fail);
#ifdef CAN_CAP_MEMORY
  drive_add ("/resources/memory-cap", test_memory_cap);
#endif
  drive_add ("/resources/floating-point-mode", test_floating_point_mode);
  drive_add ("/resources/no-denormals", test_no_denormals);
  return g_test_run ();
}
