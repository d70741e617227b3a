/* SPDX-License-Identifier: MIT */
/* The fitted constants of the line detector. tools/edges/fit.py writes their values to model.c, and
 * docs/algorithms-edges.md gives the formulas. An octave is a factor of two in the gradient. */
#pragma once

typedef struct {
  /* The multiscale evidence. First, a cell's threshold against the light, the texture and the
   * scale. */
  float dark;             /* 255ths of white, added to the light */
  float bias;             /* octaves */
  float quiet_power;      /* of the texture on the quietest side, which raises it */
  float least_quiet;      /* share of the light that the smoothest surface counts as */
  float structure_power;  /* of the structure at the cell itself, which lowers it */
  float least_structure;  /* likewise */
  float coarse_weight;    /* of the gradient between cells in that structure */
  float bold;             /* share of the light; no texture asks for more */
  float noise_scale;      /* how far noise, against the light, makes the suited scale coarser */
  float coarse_bias;      /* octaves more for each scale coarser than the suited one */
  float fine_bias;        /* and for each finer */
  float coarse_bold_bias; /* the same two for `bold` */
  float fine_bold_bias;

  /* What noise and rounding can make, and what is left to a coarser scale. */
  float noise_sigmas;  /* of the gradient */
  float finest_sigmas; /* the same at the finest scale */
  float least_quanta;
  float texture_noise; /* share of the texture that noise would make, taken off the texture */
  float coarse_share;  /* of the gradient between cells, which a hair or a flank is below */
  float unsure_share;  /* the same at the finest scale, for a gradient below... */
  float sure_sigmas;   /* ...this many sigmas of its noise */

  /* A point. */
  float chroma_weight; /* of a difference in chroma, beside one in intensity */
  float candidate;     /* share of the threshold that each point of a chain reaches */
  float anchor;        /* and that one of them does */
  float faint_octaves; /* the most that it stands above the threshold, unless it is above... */
  float small_bold;    /* ...this share of the light */
  float softness_from; /* sharpness below which a coarser scale sees the edge better */
  float softness_cost; /* octaves for each unit below that */
  float bend_cost;     /* octaves for each doubling of the bend */

  /* Relaxation and drawing, for either evidence. */
  float least_bend;     /* that the straightest line counts as */
  float slope;          /* doublings of the odds for each octave */
  float beyond_the_end; /* the probability of a neighbour that a chain lacks */
  float record_octaves; /* from never an edge to always; bounded, so none lives on memory alone */
  float neutral_record; /* which counts neither for nor against */
  float clear_octaves;  /* above its threshold, a point owes nothing for having been no edge */
  float record_pace;    /* the share of each new result in the record */
  float moving_pace;    /* the same for a moving line that only a cold start finds */
  float reach_pixels;   /* how far an end looks for a line to close on */
  float reach_samples;  /* and how many samples of its scale more */

  /* The outline evidence. */
  float outline_pace;           /* the share of each new map in the mean */
  float outline_threshold;      /* log-odds */
  float outline_margin;         /* below that, for a candidate */
  float outline_octaves;        /* for each unit above it */
  float outline_clear;          /* as clear_octaves, in log-odds */
  float outline_least_gradient; /* share of the contrast, added to the gradient */
  float outline_placing;        /* log-odds for each octave of the gradient, in a crest's height */
  float outline_gradient;       /* octaves for each octave of it, in a point's evidence */
  float outline_bend_cost;
} EdgeModel;

extern const EdgeModel rlx_edge_model;
