/* SPDX-License-Identifier: MIT */
#include "gstrelaxlist.h"

#include <gst/gst.h>
#include <string.h>

/* GStreamer 1.22 loads a preset's string with a backslash before each comma, space and hash. */
#define SEPARATORS ",; \t\r\n<>[](){}\"'\\"

GStrv
gst_relax_list_split (const gchar *text)
{
  GStrv items = g_strsplit_set (text ? text : "", SEPARATORS, -1);
  GStrv kept = items;

  for (GStrv item = items; *item; item++) {
    if (**item)
      *kept++ = *item;
    else
      g_free (*item);
  }
  *kept = NULL;
  return items;
}

gboolean
gst_relax_item_refuse (const gchar *item, const gchar *expected, GError **error)
{
  g_set_error (
      error, GST_LIBRARY_ERROR, GST_LIBRARY_ERROR_SETTINGS, "\"%s\" is not %s", item, expected);
  return FALSE;
}

gboolean
gst_relax_item_to_number (
    const gchar *item, double low, double high, double *number, GError **error)
{
  gchar *end;

  *number = g_ascii_strtod (item, &end);
  /* strtod reads hexadecimal too, and would take a colour for a number. */
  if (end != item && !*end && !strpbrk (item, "xX") && *number >= low && *number <= high)
    return TRUE;

  g_autofree gchar *expected = g_strdup_printf ("a number from %.15g to %.15g", low, high);
  return gst_relax_item_refuse (item, expected, error);
}

gboolean
gst_relax_item_is_color (const gchar *item)
{
  return item[0] == '#' || g_ascii_strncasecmp (item, "0x", 2) == 0;
}

gboolean
gst_relax_item_to_color (const gchar *item, guint32 *color, GError **error)
{
  if (!g_regex_match_simple (
          "^(#[0-9a-f]{3}|(#|0x|0xff)[0-9a-f]{6})$", item, G_REGEX_CASELESS | G_REGEX_RAW, 0))
    return gst_relax_item_refuse (item, "a color such as #0f0, #00ff00 or 0x00ff00", error);

  guint32 digits = g_ascii_strtoull (item + (item[0] == '#'), NULL, 16);
  if (strlen (item) == strlen ("#rgb"))
    *color = ((digits & 0xf00) << 8 | (digits & 0xf0) << 4 | (digits & 0xf)) * 0x11;
  else
    *color = digits & 0xffffff;
  return TRUE;
}

gchar *
gst_relax_number_to_item (double number)
{
  gchar text[G_ASCII_DTOSTR_BUF_SIZE];

  /* Any decimal of up to 15 digits comes back as it was typed. */
  return g_strdup (g_ascii_formatd (text, sizeof text, "%.15g", number));
}

gchar *
gst_relax_color_to_item (guint32 color)
{
  return g_strdup_printf ("#%06x", color);
}
