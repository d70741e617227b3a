/* SPDX-License-Identifier: MIT */
#include "gstrelaxdecimal.h"

#include <math.h>
#include <string.h>

#define LARGEST 1e9
#define LONGEST sizeof "-1000000000.000"

/* `scale` is a power of ten. Returns the end. */
static inline gchar *
write_number (gchar *to, double number, guint scale)
{
  const double size = fabs (number);
  const guint64 scaled = (guint64) (gint64) ((size < LARGEST ? size : LARGEST) * scale + 0.5);
  guint whole = (guint) (scaled / scale), fraction = (guint) (scaled % scale);
  gchar *digit;

  if (number < 0 && scaled > 0)
    *to++ = '-';
  for (guint64 power = 10; power <= whole; power *= 10)
    to++;
  for (digit = to++; whole >= 10; whole /= 10)
    *digit-- = (gchar) ('0' + whole % 10);
  *digit = (gchar) ('0' + whole);
  if (fraction > 0)
    *to++ = '.';
  for (; fraction > 0; fraction = fraction * 10 % scale)
    *to++ = (gchar) ('0' + fraction * 10 / scale);
  return to;
}

void
gst_relax_append_decimal (GString *text, double number)
{
  gchar digits[LONGEST];

  g_string_append_len (text, digits, write_number (digits, number, 1000) - digits);
}

void
gst_relax_append_points (GString *text, const RelaxPoint *points, int count, const gchar *between)
{
  const gsize start = text->len;
  gchar *to =
      g_string_set_size (text, start + count * (2 * LONGEST + strlen (between)))->str + start;

  for (int i = 0; i < count; i++) {
    for (const gchar *letter = between; i > 0 && *letter; letter++)
      *to++ = *letter;
    to = write_number (to, points[i].x, 100);
    *to++ = ',';
    to = write_number (to, points[i].y, 100);
  }
  g_string_truncate (text, to - text->str);
}
