/* SPDX-License-Identifier: MIT */
#include "gstrelaxroi.h"

#include "gstrelaxlist.h"

/* A program's list of lists of points has two closing brackets between its shapes. */
#define BETWEEN_SHAPES ";|[\\])}>][\\s\\\\]*[\\])}>]"
/* Numbers that commas join. */
#define GROUP "[^\\s\\\\,<>[\\](){}\"']+(?:[\\s\\\\]*,[\\s\\\\]*[^\\s\\\\,<>[\\](){}\"']+)*"

static gboolean
refuse_shape (gchar *shape, const gchar *expected, GError **error)
{
  return gst_relax_item_refuse (g_strstrip (shape), expected, error);
}

/* "0,0,9,9 20,20,30,30" could be one polygon or two rectangles, and "2,5 7,5,9" has a decimal
 * comma. */
static gboolean
check_grouping (const gchar *shape, guint n_numbers, GError **error)
{
  g_autoptr (GRegex) regex = g_regex_new (GROUP, G_REGEX_RAW, 0, NULL);
  g_autoptr (GMatchInfo) match = NULL;

  for (g_regex_match (regex, shape, 0, &match); g_match_info_matches (match);
       g_match_info_next (match, NULL)) {
    g_autofree gchar *group = g_match_info_fetch (match, 0);
    g_auto (GStrv) numbers = gst_relax_list_split (group);
    const guint count = g_strv_length (numbers);

    /* "0,0, 9,0, 9,9" and "0 0, 9 0, 9 9" are plain enough. */
    if (count > 2 && count < n_numbers)
      return gst_relax_item_refuse (
          group, "a point such as 20,30 (put \";\" between shapes)", error);
  }
  return TRUE;
}

static gboolean
parse_shape (gchar *shape, RelaxRoi *roi, guint *n_points, GError **error)
{
  g_auto (GStrv) items = gst_relax_list_split (shape);
  const guint count = g_strv_length (items);
  RelaxPoint *points = roi->points + *n_points;

  if (count == 0)
    return TRUE;
  if (roi->n_shapes == RELAX_MAX_ROI_SHAPES || *n_points + (count + 1) / 2 > RELAX_MAX_ROI_POINTS) {
    g_set_error (error, GST_LIBRARY_ERROR, GST_LIBRARY_ERROR_SETTINGS,
        "it takes up to %d shapes, with %d points in all", RELAX_MAX_ROI_SHAPES,
        RELAX_MAX_ROI_POINTS);
    return FALSE;
  }
  for (guint i = 0; i < count; i++) {
    double number;

    if (!gst_relax_item_to_number (
            items[i], -RELAX_MAX_COORDINATE, RELAX_MAX_COORDINATE, &number, error))
      return FALSE;
    *(i % 2 ? &points[i / 2].y : &points[i / 2].x) = (float) number;
  }
  if (!check_grouping (shape, count, error))
    return FALSE;
  if (count % 2 || count < 4)
    return refuse_shape (shape, "two or more points, such as 20,30 140,90", error);
  if (count == 4 && (points[0].x == points[1].x || points[0].y == points[1].y))
    return refuse_shape (shape, "two opposite corners of a rectangle", error);

  roi->n_points[roi->n_shapes++] = (uint16_t) (count / 2);
  *n_points += count / 2;
  return TRUE;
}

static gboolean
parse_roi (const gchar *text, RelaxSettings *settings, GError **error)
{
  g_auto (GStrv) shapes = g_regex_split_simple (BETWEEN_SHAPES, text ? text : "", G_REGEX_RAW, 0);
  guint n_points = 0;

  settings->roi = (RelaxRoi){ 0 };
  for (GStrv shape = shapes; *shape; shape++) {
    if (!parse_shape (*shape, &settings->roi, &n_points, error))
      return FALSE;
  }
  return TRUE;
}

/* As it was typed, if that had no more digits than a float holds. */
static void
append_coordinate (GString *text, float coordinate)
{
  gchar digits[G_ASCII_DTOSTR_BUF_SIZE];

  g_ascii_formatd (digits, sizeof digits, "%.7g", coordinate);
  if ((float) g_ascii_strtod (digits, NULL) != coordinate)
    g_ascii_formatd (digits, sizeof digits, "%.9g", coordinate);
  g_string_append (text, digits);
}

static gchar *
spell_roi (const RelaxSettings *settings)
{
  const RelaxPoint *point = settings->roi.points;
  GString *text = g_string_new (NULL);

  for (int shape = 0; shape < settings->roi.n_shapes; shape++) {
    for (int i = 0; i < settings->roi.n_points[shape]; i++, point++) {
      g_string_append (text, i > 0 ? " " : shape > 0 ? "; " : "");
      append_coordinate (text, point->x);
      g_string_append_c (text, ',');
      append_coordinate (text, point->y);
    }
  }
  return g_string_free (text, FALSE);
}

const GstRelaxSyntax gst_relax_roi_syntax = { parse_roi, spell_roi };
