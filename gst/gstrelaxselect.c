/* SPDX-License-Identifier: MIT */
#include "gstrelaxselect.h"

#include "gstrelaxlist.h"

static const gchar *const words[] = {
  [RELAX_SELECT_FOREGROUND] = "foreground",
  [RELAX_SELECT_DARKEST] = "darkest",
  [RELAX_SELECT_BRIGHTEST] = "brightest",
  [RELAX_SELECT_ALL] = "all",
};

static gboolean
parse_ids (GStrv items, RelaxSettings *settings, GError **error)
{
  settings->select = RELAX_SELECT_IDS;
  for (GStrv item = items; *item; item++) {
    guint64 id;

    if (!g_ascii_string_to_unsigned (*item, 10, 0, RELAX_MAX_CLASSES - 1, &id, NULL))
      return gst_relax_item_refuse (*item,
          items[1] ? "a class id from 0 to 31, as each item of a list must be"
                   : "foreground, darkest, brightest, all, a class id from 0 to 31, or a color "
                     "such as #00ff00",
          error);
    settings->select_ids |= 1u << id;
  }
  return TRUE;
}

static gboolean
parse_select (const gchar *text, RelaxSettings *settings, GError **error)
{
  g_auto (GStrv) items = gst_relax_list_split (text);

  settings->select = RELAX_SELECT_FOREGROUND;
  settings->select_ids = settings->select_color = 0;
  if (!items[0])
    return TRUE;
  for (guint word = 0; word < G_N_ELEMENTS (words) && !items[1]; word++) {
    settings->select = word;
    if (g_ascii_strcasecmp (items[0], words[word]) == 0)
      return TRUE;
  }
  if (items[1] || !gst_relax_item_is_color (items[0]))
    return parse_ids (items, settings, error);
  settings->select = RELAX_SELECT_COLOR;
  return gst_relax_item_to_color (items[0], &settings->select_color, error);
}

static gchar *
spell_select (const RelaxSettings *settings)
{
  if (settings->select == RELAX_SELECT_COLOR)
    return gst_relax_color_to_item (settings->select_color);
  if (settings->select != RELAX_SELECT_IDS)
    return g_strdup (words[settings->select]);

  GString *text = g_string_new (NULL);
  for (int id = 0; id < RELAX_MAX_CLASSES; id++) {
    if (settings->select_ids >> id & 1)
      g_string_append_printf (text, "%s%d", text->len ? "," : "", id);
  }
  return g_string_free (text, FALSE);
}

const GstRelaxSyntax gst_relax_select_syntax = { parse_select, spell_select };
