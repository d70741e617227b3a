/* SPDX-License-Identifier: MIT */
/* Finds the edges of a square with the C library alone, and prints them.
 *
 *   cc library.c $(pkg-config --cflags --libs relax) */
#include <relax/relax.h>
#include <stdio.h>

enum {
  WIDTH = 40,
  HEIGHT = 20,
  STRIDE = 48,
};

int
main (void)
{
  static uint8_t picture[HEIGHT][STRIDE];
  static uint8_t edges[HEIGHT][WIDTH];

  for (int y = 0; y < HEIGHT; y++) {
    for (int x = 0; x < WIDTH; x++)
      picture[y][x] = x >= 10 && x < 30 && y >= 5 && y < 15 ? 200 : 50;
  }

  RelaxImage input = { .format = RELAX_FORMAT_GRAY8,
    .width = WIDTH,
    .height = HEIGHT,
    .data = { picture },
    .stride = { STRIDE } };
  RelaxTarget target = { .output = RELAX_OUTPUT_EDGES, .image = input };
  target.image.data[0] = edges;
  target.image.stride[0] = WIDTH;

  RelaxSettings settings;
  relax_settings_init (&settings, RELAX_KIND_EDGES);
  settings.sensitivity = 0.7;

  /* For video, keep the engine and call relax_engine_process() on each frame. */
  RelaxEngine *engine = relax_engine_new (RELAX_KIND_EDGES);
  RelaxStatus status = engine ? relax_engine_configure (engine, &settings) : RELAX_ERROR_MEMORY;
  if (status == RELAX_OK)
    status = relax_engine_process (engine, &input, &target, 1, NULL);
  relax_engine_free (engine);
  if (status != RELAX_OK) {
    fprintf (stderr, "%s\n", relax_status_message (status));
    return 1;
  }

  for (int y = 0; y < HEIGHT; y++) {
    for (int x = 0; x < WIDTH; x++)
      putchar (edges[y][x] ? '#' : '.');
    putchar ('\n');
  }
  return 0;
}
