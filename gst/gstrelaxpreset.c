/* SPDX-License-Identifier: MIT */
#include "gstrelaxpreset.h"

#include "gstrelaxfilter.h"

/* GStreamer's own implementation, which reads and writes preset files. */
static GstPresetInterface saved;

static const GstRelaxPreset *
built_in_presets (GstPreset *preset)
{
  return gst_relax_filter_get_info (GST_RELAX_FILTER (preset))->presets;
}

static gboolean
is_saved (GstPreset *preset, const gchar *name)
{
  g_auto (GStrv) names = saved.get_preset_names (preset);

  return names && g_strv_contains ((const gchar *const *) names, name);
}

/* A saved preset hides a built-in one of the same name. */
static const GstRelaxPreset *
find_built_in (GstPreset *preset, const gchar *name)
{
  for (const GstRelaxPreset *built_in = built_in_presets (preset); built_in->name; built_in++) {
    if (g_str_equal (built_in->name, name) && !is_saved (preset, name))
      return built_in;
  }
  return NULL;
}

static gchar **
gst_relax_preset_get_preset_names (GstPreset *preset)
{
  g_auto (GStrv) saved_names = saved.get_preset_names (preset);
  GPtrArray *names = g_ptr_array_new ();

  for (const GstRelaxPreset *built_in = built_in_presets (preset); built_in->name; built_in++) {
    if (!is_saved (preset, built_in->name))
      g_ptr_array_add (names, g_strdup (built_in->name));
  }
  for (gchar **name = saved_names; name && *name; name++)
    g_ptr_array_add (names, g_strdup (*name));
  g_ptr_array_add (names, NULL);
  return (gchar **) g_ptr_array_free (names, FALSE);
}

/* GStreamer 1.22 lists `name` and `parent`, so loading a preset would rename the element. */
static gchar **
gst_relax_preset_get_property_names (GstPreset *preset)
{
  gchar **names = saved.get_property_names (preset);
  gchar **kept = names;

  for (gchar **name = names; *name; name++) {
    if (g_str_equal (*name, "name") || g_str_equal (*name, "parent"))
      g_free (*name);
    else
      *kept++ = *name;
  }
  *kept = NULL;
  return names;
}

static gboolean
gst_relax_preset_load_preset (GstPreset *preset, const gchar *name)
{
  const GstRelaxPreset *built_in = find_built_in (preset, name);

  if (!built_in)
    return saved.load_preset (preset, name);
  for (const gchar *const *pair = built_in->values; *pair; pair += 2)
    gst_util_set_object_arg (G_OBJECT (preset), pair[0], pair[1]);
  return TRUE;
}

static gboolean
gst_relax_preset_get_meta (GstPreset *preset, const gchar *name, const gchar *tag, gchar **value)
{
  const GstRelaxPreset *built_in = find_built_in (preset, name);

  if (!built_in)
    return saved.get_meta (preset, name, tag, value);
  *value = g_str_equal (tag, "comment") ? g_strdup (built_in->comment) : NULL;
  return TRUE;
}

void
gst_relax_preset_interface_init (GstPresetInterface *iface)
{
  saved = *iface;
  iface->get_preset_names = gst_relax_preset_get_preset_names;
  iface->get_property_names = gst_relax_preset_get_property_names;
  iface->load_preset = gst_relax_preset_load_preset;
  iface->get_meta = gst_relax_preset_get_meta;
}
