/* SPDX-License-Identifier: MIT */
#include "gstrelaxmeans.h"

#include <string.h>

#include "gstrelaxlist.h"

static gboolean
parse_mean (const gchar *item, RelaxMean *mean, GError **error)
{
  mean->is_color = gst_relax_item_is_color (item);
  if (mean->is_color)
    return gst_relax_item_to_color (item, &mean->color, error);
  if (g_ascii_isalpha (item[0]))
    return gst_relax_item_refuse (item, "a grey such as 128 or a color such as #00ff00", error);
  return gst_relax_item_to_number (item, 0, RELAX_MAX_SAMPLE, &mean->grey, error);
}

static gboolean
parse_means (const gchar *text, RelaxSettings *settings, GError **error)
{
  g_auto (GStrv) items = gst_relax_list_split (text);
  guint count = g_strv_length (items);

  memset (settings->means, 0, sizeof settings->means);
  for (guint i = 0; i < MIN (count, RELAX_MAX_CLASSES); i++) {
    if (!parse_mean (items[i], &settings->means[i], error))
      return FALSE;
  }
  if (count != 0 && (count < RELAX_MIN_CLASSES || count > RELAX_MAX_CLASSES)) {
    g_set_error (error, GST_LIBRARY_ERROR, GST_LIBRARY_ERROR_SETTINGS,
        "it takes %d to %d means, not %u", RELAX_MIN_CLASSES, RELAX_MAX_CLASSES, count);
    return FALSE;
  }
  settings->n_means = (int) count;
  return TRUE;
}

static gchar *
spell_means (const RelaxSettings *settings)
{
  g_auto (GStrv) items = g_new0 (gchar *, settings->n_means + 1);

  for (int i = 0; i < settings->n_means; i++) {
    const RelaxMean *mean = &settings->means[i];

    items[i] = mean->is_color ? gst_relax_color_to_item (mean->color)
                              : gst_relax_number_to_item (mean->grey);
  }
  return g_strjoinv (",", items);
}

const GstRelaxSyntax gst_relax_means_syntax = { parse_means, spell_means };
