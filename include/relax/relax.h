/* SPDX-License-Identifier: MIT */
/* Edges and label maps from video frames, without GStreamer.
 *
 * An engine follows one stream and belongs to one thread at a time. Engines are independent of
 * each other. No function aborts or prints.
 *
 * A program built against this header runs with any later librelax.so.1:
 * - The structs that the caller allocates keep their size. New fields take the place of `reserved`,
 *   and zero in them means what the library did before.
 * - Results of variable length are not copied out. Each kind has a call of its own that returns an
 *   array and its length. The engine owns the array, which is valid until the next
 *   relax_engine_process(), relax_engine_reset() or relax_engine_free(). */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#ifndef RELAX_API
#define RELAX_API __attribute__ ((visibility ("default")))
#endif

#define RELAX_VERSION_OF(major, minor, micro) (1000000 * (major) + 1000 * (minor) + (micro))
#define RELAX_VERSION RELAX_VERSION_OF (0, 2, 0) /* of this header */

#define RELAX_MAX_SIZE 16384 /* pixels, either way */
#define RELAX_MAX_PLANES 3
#define RELAX_MAX_THREADS 64
#define RELAX_MAX_ITERATIONS 50
#define RELAX_MIN_CLASSES 2
#define RELAX_MAX_CLASSES 32
#define RELAX_MIN_P_E 0.0001
#define RELAX_MAX_P_E 0.45
#define RELAX_MAX_SAMPLE 65535.0 /* bounds sigma and grey means */
#define RELAX_MAX_LINE_WIDTH 16.0
#define RELAX_MAX_BLUR 16.0
#define RELAX_MAX_ROI_SHAPES 64
#define RELAX_MAX_ROI_POINTS 256       /* of all shapes together */
#define RELAX_MAX_COORDINATE 1000000.0 /* of those points, either way */
#define RELAX_NO_CLASS 255             /* the label outside the roi */

/* In one frame's result. The largest are kept, and RelaxStats.truncated says so. */
#define RELAX_MAX_REGIONS 4096
#define RELAX_MAX_CONTOURS 32768
#define RELAX_MAX_POINTS 1048576

typedef enum {
  RELAX_OK,
  RELAX_ERROR_ARGUMENT, /* a null pointer, a value out of range, a stride shorter than a row */
  RELAX_ERROR_TOO_LARGE,
  RELAX_ERROR_MEMORY,
} RelaxStatus;

typedef enum {
  RELAX_KIND_EDGES,
  RELAX_KIND_SEGMENTS,
} RelaxKind;

/* Named and laid out as in GStreamer. Alpha is not premultiplied, and is part of the picture: what
 * shows through it is a backdrop a quarter brighter than white. */
typedef enum {
  RELAX_FORMAT_GRAY8,
  RELAX_FORMAT_GRAY16_LE,
  RELAX_FORMAT_GRAY16_BE,
  RELAX_FORMAT_I420,
  RELAX_FORMAT_YV12,
  RELAX_FORMAT_NV12,
  RELAX_FORMAT_NV21,
  RELAX_FORMAT_NV16,
  RELAX_FORMAT_Y42B,
  RELAX_FORMAT_Y444,
  RELAX_FORMAT_YUY2,
  RELAX_FORMAT_UYVY,
  RELAX_FORMAT_YVYU,
  RELAX_FORMAT_P010_10LE,
  RELAX_FORMAT_I420_10LE,
  RELAX_FORMAT_RGB,
  RELAX_FORMAT_BGR,
  RELAX_FORMAT_RGBX,
  RELAX_FORMAT_BGRX,
  RELAX_FORMAT_XRGB,
  RELAX_FORMAT_XBGR,
  RELAX_FORMAT_RGBA,
  RELAX_FORMAT_BGRA,
  RELAX_FORMAT_ARGB,
  RELAX_FORMAT_ABGR,
  RELAX_FORMAT_I422_10LE,
  RELAX_FORMAT_VUYA,
  /* With ARGB, these can hold any other format once it is unpacked. */
  RELAX_FORMAT_AYUV,
  RELAX_FORMAT_AYUV64,
  RELAX_FORMAT_ARGB64,
  RELAX_FORMAT_COUNT,
} RelaxFormat;

typedef enum {
  RELAX_RANGE_DEFAULT, /* limited for YUV, full for RGB and grey */
  RELAX_RANGE_FULL,
  RELAX_RANGE_LIMITED,
} RelaxRange;

/* What YUV input was encoded with; for RGB input, the weights that make its luma. */
typedef enum {
  RELAX_MATRIX_DEFAULT, /* BT.709 for YUV of more than 576 rows, otherwise BT.601 */
  RELAX_MATRIX_BT601,
  RELAX_MATRIX_BT709,
  RELAX_MATRIX_BT2020,
} RelaxMatrix;

/* How sample values stand for light. */
typedef enum {
  RELAX_TRANSFER_SDR,
  RELAX_TRANSFER_PQ, /* this and the next are BT.2100's, with its primaries */
  RELAX_TRANSFER_HLG,
} RelaxTransfer;

/* What a VUYA, AYUV, AYUV64 or ARGB64 image was before it was unpacked. */
typedef struct {
  /* The bits that count, from 8 on, at the top of each sample but alpha; 0 for all. They are the
   * input's own sample values. */
  int depth;
  /* Blocks of 1 << shift pixels, up to 4, shared their chroma. Each is painted with one colour, so
   * that packing loses no line. */
  int chroma_shift_x, chroma_shift_y;
} RelaxOrigin;

/* Describes the caller's memory. Zero is the default for every field after the strides. */
typedef struct {
  RelaxFormat format;
  int width;
  int height;
  void *data[RELAX_MAX_PLANES];       /* any alignment */
  ptrdiff_t stride[RELAX_MAX_PLANES]; /* bytes from one row to the next; may be negative */
  RelaxRange range;
  RelaxMatrix matrix;
  bool interlaced;    /* the rows hold two fields; the top one is analysed */
  RelaxOrigin origin; /* not read for other formats */
  uint32_t reserved[12];
} RelaxImage;

typedef enum {
  RELAX_EVIDENCE_MULTISCALE,
  RELAX_EVIDENCE_DIFFERENCES,
  RELAX_EVIDENCE_OUTLINES,
} RelaxEvidence;

typedef enum {
  RELAX_UPDATE_DENG_IYENGAR,
  RELAX_UPDATE_KITTLER_HANCOCK,
  RELAX_UPDATE_KITTLER_HANCOCK_EXTENDED,
} RelaxUpdate;

typedef enum {
  RELAX_MODEL_AUTO, /* levels for GRAY16 and for given means, otherwise surfaces */
  RELAX_MODEL_SURFACES,
  RELAX_MODEL_LEVELS,
} RelaxModel;

/* The direction of travel along an edge, with the brighter side on the right. */
typedef enum {
  RELAX_EDGE_NONE,
  RELAX_EDGE_RIGHT,
  RELAX_EDGE_UP,
  RELAX_EDGE_LEFT,
  RELAX_EDGE_DOWN,
  RELAX_EDGE_LABELS,
} RelaxEdgeLabel;

typedef struct {
  double grey;    /* in the input's own sample values */
  uint32_t color; /* 0xRRGGBB, full range */
  bool is_color;
} RelaxMean;

/* In pixels. The top left pixel spans 0 to 1 both ways, so its centre is at 0.5. */
typedef struct {
  float x, y;
} RelaxPoint;

/* The pixels whose centres lie in any of some shapes; without shapes, the whole frame. */
typedef struct {
  int n_shapes;
  uint16_t n_points[RELAX_MAX_ROI_SHAPES]; /* 2 for a rectangle's corners, more for a polygon */
  RelaxPoint points[RELAX_MAX_ROI_POINTS]; /* of each shape in turn */
} RelaxRoi;

/* The classes that count as things. */
typedef enum {
  RELAX_SELECT_FOREGROUND, /* not the one that fills most, nor those that shade into it */
  RELAX_SELECT_DARKEST,
  RELAX_SELECT_BRIGHTEST,
  RELAX_SELECT_ALL,
  RELAX_SELECT_IDS,
  RELAX_SELECT_COLOR, /* unless it is a grey, this turns `color` on */
} RelaxSelect;

/* Start from relax_settings_init(). The fields mean what the elements' properties do. */
typedef struct {
  double p_e;
  int iterations;
  double sigma; /* in the input's own sample values; 0 estimates it */
  bool warm_start;
  int n_threads; /* 0 chooses */
  bool color;

  /* Edges only. */
  double sensitivity; /* 0 to 1 */
  RelaxEvidence evidence;
  RelaxUpdate update;
  uint32_t overlay_color; /* 0xAARRGGBB */

  /* Segments only. */
  int classes;
  int n_means; /* 0 learns the classes; otherwise it stands in for `classes` */
  RelaxMean means[RELAX_MAX_CLASSES];
  RelaxModel model;

  /* Of painted images. In HDR, marks get the brightness of graphics and not of the peak. */
  RelaxTransfer transfer;

  RelaxRoi roi;

  /* Segments only. */
  RelaxSelect select;
  uint32_t select_ids;   /* a bit for each class */
  uint32_t select_color; /* 0xRRGGBB */
  int min_area;
  bool invert;
  bool regions;

  /* Edges only. */
  bool contours;
  double line_width; /* from 1 */
  double max_blur;
  uint32_t background_color; /* 0xAARRGGBB */

  uint32_t reserved[321]; /* must be zero */
} RelaxSettings;

typedef enum {
  /* Maps, written to a GRAY8 image. */
  RELAX_OUTPUT_LABELS,      /* both kinds: a RelaxEdgeLabel or a class id */
  RELAX_OUTPUT_EDGES,       /* edges: 255 or 0 */
  RELAX_OUTPUT_PROBABILITY, /* edges */
  RELAX_OUTPUT_CONFIDENCE,  /* segments */
  /* Pictures, written to an image of the input's format, which may be the input itself. */
  RELAX_OUTPUT_OVERLAY, /* both kinds */
  RELAX_OUTPUT_MASK,    /* edges */
  RELAX_OUTPUT_MEAN,    /* segments */
  /* Written to an image of any format, with its own range and matrix. */
  RELAX_OUTPUT_COLORS, /* both kinds: each label's relax_label_color() */
  /* Segments: 255 on the selected classes and 0 elsewhere, soft between; to a GRAY8 image. */
  RELAX_OUTPUT_MATTE,
  /* Segments: multiplies the alpha that an image already has by the matte, and leaves the rest. The
   * image may be the input itself, or GRAY8 for a plane of alpha. */
  RELAX_OUTPUT_CUTOUT,
  RELAX_OUTPUT_LINES, /* edges: on transparency, to an image of any format with alpha */
} RelaxOutput;

/* Its spare room is its image's. */
typedef struct {
  RelaxOutput output;
  RelaxImage image; /* of the input's size and interlacing; a picture has its coding too */
} RelaxTarget;

typedef struct {
  double mean; /* of intensity, in the input's own sample values */
  double sigma;
  double area;    /* share of the frame; 0 for a dormant class */
  uint32_t color; /* the mean as 0xRRGGBB */
  uint32_t reserved[9];
} RelaxClass;

/* How the picture as a whole has moved since the last frame. All zero at rest, at a cut and without
 * the warm start. */
typedef struct {
  double x, y; /* of its centre, in pixels, to the right and down */
  double roll; /* radians, clockwise */
  double zoom; /* the share by which it has grown */
} RelaxCamera;

typedef struct {
  double sigma;   /* the noise, given or estimated, in the input's own sample values */
  int iterations; /* the most rounds that any part of the frame took */
  double updates; /* relaxation or message updates for each pixel of the frame */
  double edge_fraction;
  int n_classes;
  RelaxClass classes[RELAX_MAX_CLASSES];
  RelaxCamera camera;
  double roi_area; /* the share of the frame that was analysed */
  bool truncated;  /* regions, contours or points were left out, to keep within the limits */
  uint32_t reserved[107];
} RelaxStats;

/* Connected pixels of the selected classes. */
typedef struct {
  uint64_t id; /* from 1; it stays with the thing, and the engine never gives it to another */
  double cx, cy;
  double mean;      /* of intensity, in the input's own sample values */
  int32_t class_id; /* that most of its pixels have */
  int32_t x, y, width, height;
  int32_t area; /* in pixels */
  int32_t age;  /* 1 in the frame that it is first seen in */
  /* Its outline: the corners of its outer boundary, clockwise. None if they did not fit. */
  int32_t first_point, n_points;
  uint32_t reserved[3];
} RelaxRegion;

/* A line of edges, with the brighter side on its right. */
typedef struct {
  int32_t first_point, n_points;
  float strength;  /* the mean probability of its edges */
  uint32_t closed; /* 1 if the last point leads back to the first, otherwise 0 */
  uint32_t reserved[2];
} RelaxContour;

typedef struct RelaxEngine RelaxEngine;

/* The RELAX_VERSION of the library that is running. */
RELAX_API int relax_version (void);

RELAX_API void relax_settings_init (RelaxSettings *settings, RelaxKind kind);

/* Returns NULL for an unknown kind, or without memory. */
RELAX_API RelaxEngine *relax_engine_new (RelaxKind kind);

RELAX_API void relax_engine_free (RelaxEngine *engine);

/* Takes effect on the next frame, and costs nothing if the settings are the same as before. On an
 * error the old settings stay. A change of `color` or `roi` starts a new stream. Any other
 * keeps the running mean, and the classes keep the ids that they can. */
RELAX_API RelaxStatus relax_engine_configure (RelaxEngine *engine, const RelaxSettings *settings);

/* Analyses the stream's next frame and writes each target in turn. A change of size, format, range
 * or matrix starts a new stream, and so does a lack of memory. `stats` may be NULL. On an error
 * nothing is written. */
RELAX_API RelaxStatus relax_engine_process (RelaxEngine *engine, const RelaxImage *input,
    const RelaxTarget *targets, int n_targets, RelaxStats *stats);

/* The last frame's regions from the largest down, its contours from the longest down, and the
 * points that they index. Each sets `count`, which is 0 unless the settings ask for them. */
RELAX_API const RelaxRegion *relax_engine_get_regions (const RelaxEngine *engine, int *count);
RELAX_API const RelaxContour *relax_engine_get_contours (const RelaxEngine *engine, int *count);
RELAX_API const RelaxPoint *relax_engine_get_points (const RelaxEngine *engine, int *count);

/* Lends the engine's threads to the caller's own work on a frame, such as unpacking it. Calls
 * `func` for bands that cover the rows once, several at a time, and returns when all are done. Each
 * band starts at a multiple of 64. */
typedef void (*RelaxBandFunc) (void *data, int first_row, int end_row);
RELAX_API RelaxStatus relax_engine_run_bands (
    RelaxEngine *engine, int width, int height, RelaxBandFunc func, void *data);

/* Forgets earlier frames: what follows equals a new engine's output, but for the ids of regions. */
RELAX_API void relax_engine_reset (RelaxEngine *engine);

/* The colour that shows a label, as 0xAARRGGBB. */
RELAX_API uint32_t relax_label_color (RelaxKind kind, int label);

RELAX_API const char *relax_status_message (RelaxStatus status);

#ifdef __cplusplus
}
#endif
