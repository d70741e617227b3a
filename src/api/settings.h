/* Checking settings, and telling what a change of them disturbs. */
#pragma once

#include <relax/relax.h>

/* Each includes those before it. */
typedef enum {
  CHANGE_NOTHING,
  CHANGE_LABELS,   /* the classes stand, but every pixel is labelled again */
  CHANGE_RESULT,   /* the analyser starts again from the running mean */
  CHANGE_ANALYSER, /* its memory is laid out again */
} Change;

bool rlx_settings_are_valid (const RelaxSettings *settings);

Change rlx_settings_compare (RelaxKind kind, const RelaxSettings *a, const RelaxSettings *b);
