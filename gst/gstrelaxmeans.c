/* SPDX-License-Identifier: MIT */
#include "gstrelaxmeans.h"

#include <string.h>

#define COLOR_DIGITS 6

static gboolean
parse_mean (const gchar *text, RelaxMean *mean)
{
  guint64 color;
  gchar *end;

  if (text[0] == '#') {
    if (strlen (text + 1) != COLOR_DIGITS ||
        !g_ascii_string_to_unsigned (text + 1, 16, 0, G_MAXUINT32, &color, NULL))
      return FALSE;
    *mean = (RelaxMean){ .is_color = true, .color = color };
    return TRUE;
  }

  /* strtod would read a colour written as 0x00ff00 as a grey. */
  if (strpbrk (text, "xX"))
    return FALSE;
  *mean = (RelaxMean){ .grey = g_ascii_strtod (text, &end) };
  return end != text && *end == '\0' && mean->grey >= 0 && mean->grey <= RELAX_MAX_SAMPLE;
}

static gchar *
strip_brackets (gchar *text)
{
  gsize length = strlen (g_strstrip (text));

  if (length >= 2 && text[0] == '<' && text[length - 1] == '>')
    text[0] = text[length - 1] = ' ';
  return g_strstrip (text);
}

gboolean
gst_relax_means_parse (const gchar *text, RelaxSettings *settings)
{
  g_autofree gchar *list = g_strdup (text ? text : "");
  /* GStreamer 1.22 loads a preset's string with a backslash before each comma and hash. */
  g_strdelimit (list, "\\", ' ');
  g_auto (GStrv) items = g_strsplit (strip_brackets (list), ",", -1);
  guint count = g_strv_length (items);
  RelaxMean means[RELAX_MAX_CLASSES] = { 0 };

  if (count != 0 && (count < RELAX_MIN_CLASSES || count > RELAX_MAX_CLASSES))
    return FALSE;
  for (guint i = 0; i < count; i++) {
    if (!parse_mean (g_strstrip (items[i]), &means[i]))
      return FALSE;
  }

  settings->n_means = (int) count;
  memcpy (settings->means, means, sizeof means);
  return TRUE;
}

gchar *
gst_relax_color_to_string (guint32 color)
{
  return g_strdup_printf ("#%0*x", COLOR_DIGITS, color);
}

gchar *
gst_relax_means_to_string (const RelaxSettings *settings)
{
  g_auto (GStrv) items = g_new0 (gchar *, settings->n_means + 1);

  for (int i = 0; i < settings->n_means; i++) {
    const RelaxMean *mean = &settings->means[i];
    gchar grey[G_ASCII_DTOSTR_BUF_SIZE];

    /* Any decimal of up to 15 digits comes back as it was typed. */
    items[i] = mean->is_color ? gst_relax_color_to_string (mean->color)
                              : g_strdup (g_ascii_formatd (grey, sizeof grey, "%.15g", mean->grey));
  }
  return g_strjoinv (",", items);
}
