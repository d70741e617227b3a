/* SPDX-License-Identifier: MIT */
/* One element on a GstHarness, with a bus. */
#pragma once

#include <gst/check/check.h>
#include <gst/video/video.h>

#include "scene.h"

#define N_ELEMENTS 2
#define N_MODES 14

typedef enum {
  MAKES_MAP,
  MAKES_LABELS,
  MAKES_PICTURE,
  MAKES_LAYER, /* with alpha, to lay over other video */
} Product;

/* An element with one of its outputs. */
typedef struct {
  const gchar *launch;
  Product product;
} Mode;

extern const gchar *const elements[N_ELEMENTS];
extern const gchar *const meta_names[N_ELEMENTS];
extern const Mode modes[N_MODES];

/* Pairs of means on either side of the scene's, so that confidence is never saturated. */
#define IN_DOUBT "lbpsegment output=confidence means=36,44,96,104,156,164"

/* Each element with an output that differs between a warm start and a cold one. */
extern const gchar *const remembering[N_ELEMENTS];

typedef struct {
  gchar *launch;
  GstHarness *harness;
  GstElement *element;
  GstBus *bus;
  GstVideoInfo info; /* of the input */
} Rig;

/* `launch` is an element with its properties, as in gst-launch. */
GstElement *element_new (const gchar *launch);

/* Fails the test unless the pipeline reaches EOS without complaint. It is left playing. */
void play_to_end (GstElement *pipeline);

/* `info` may be NULL, to send no caps yet. */
Rig *rig_new (const gchar *launch, const GstVideoInfo *info);

/* A rig for SCENE_WIDTH by SCENE_HEIGHT. */
Rig *rig_new_in_format (const gchar *launch, GstVideoFormat format);

/* Fails the test if a warning or an error is left on the bus. */
void rig_free (Rig *rig);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Rig, rig_free)

/* Sends new caps and nothing else. */
void rig_change_caps (Rig *rig, const GstVideoInfo *info);

GstVideoInfo rig_output_info (Rig *rig);

/* Takes `input`. Fails the test unless exactly one buffer comes out at once. */
GstBuffer *rig_push (Rig *rig, GstBuffer *input);

/* As rig_push(), but returns the output's pixels. */
GBytes *rig_process (Rig *rig, GstBuffer *input);

/* Plays `count` frames of the noisy scene, and returns the pixels of the last output. */
GBytes *rig_play (Rig *rig, int first, int count);

/* The same from a new element. */
GBytes *play_fresh (const gchar *launch, const GstVideoInfo *info, int first, int count);

/* What comes out of a launch line for one I420 frame of the scene's size, which it takes. Without
 * `input` that is clean grey quarters. `out` may be NULL. */
GstBuffer *play_through (const gchar *launch, GstBuffer *input, GstVideoInfo *out);

/* Fails the test unless the bus holds a warning or an error that contains `text`. */
void rig_expect_message (Rig *rig, GstMessageType type, const gchar *text);

GstStructure *rig_stats (Rig *rig);

double get_double (const GstStructure *structure, const gchar *field);

/* The fields of a custom meta, which the buffer must have. */
const GstStructure *get_meta (GstBuffer *buffer, const gchar *name);
GstBuffer *get_labels (const GstStructure *meta);

void assert_holds (GstBuffer *buffer, GBytes *pixels);

/* The formats in the sink pad template, then GST_VIDEO_FORMAT_UNKNOWN. */
const GstVideoFormat *input_formats (void);

/* Each test program defines this. */
void add_tests (TCase *tests);
