# SPDX-License-Identifier: MIT
analytics_dep = dependency('gstreamer-analytics-1.0', version: '>= 1.26', required: get_option('analytics'))
analytics_args = analytics_dep.found() ? ['-DHAVE_ANALYTICS'] : []

# A relative folder is under the prefix.
plugin_dir = get_option('plugin-dir')
if plugin_dir == ''
  plugin_dir = get_option('libdir') / 'gstreamer-1.0'
endif
plugin_dir = get_option('prefix') / plugin_dir

# What reads and writes text. The fuzzer builds these too.
plugin_text_sources = files(
  'gstrelaxdecimal.c',
  'gstrelaxgeometry.c',
  'gstrelaxjson.c',
  'gstrelaxlist.c',
  'gstrelaxmeans.c',
  'gstrelaxroi.c',
  'gstrelaxselect.c',
  'gstrelaxsvg.c',
)

plugin = library('gstrelax',
  'gstlbpsegment.c',
  'gstrelaxalpha.c',
  'gstrelaxanalytics.c',
  'gstrelaxcaps.c',
  'gstrelaxcopy.c',
  'gstrelaxedge.c',
  'gstrelaxexport.c',
  'gstrelaxfilter.c',
  'gstrelaxformat.c',
  'gstrelaxframe.c',
  'gstrelaxmeta.c',
  'gstrelaxpool.c',
  'gstrelaxpreset.c',
  'gstrelaxprocess.c',
  'gstrelaxproperties.c',
  'gstrelaxunpacker.c',
  'gstrelaxwarp.c',
  'gstrelaxwarpgeometry.c',
  'plugin.c',
  plugin_text_sources,
  c_args: gobject_args + analytics_args + [
    '-DPACKAGE="@0@"'.format(meson.project_name()),
    '-DVERSION="@0@"'.format(meson.project_version()),
    '-DPACKAGE_ORIGIN="@0@"'.format(get_option('package-origin')),
  ],
  # The engine inside must not clash with an application's own copy of the library.
  link_args: cc.get_supported_link_arguments('-Wl,--exclude-libs,ALL'),
  dependencies: [engine_dep, gst_deps, analytics_dep],
  gnu_symbol_visibility: 'hidden',
  override_options: engine_options,
  install: true,
  install_dir: plugin_dir,
)

# For applications that register the plugin statically.
meson.override_dependency('gstrelax', declare_dependency(link_with: plugin, dependencies: gst_deps))
if get_option('default_library') != 'shared'
  pkgconfig.generate(plugin,
    description: 'The relax GStreamer plugin, for static registration',
    requires: gst_deps,
    install_dir: get_option('libdir') / 'pkgconfig',
  )
endif

plugin_build_dir = meson.current_build_dir()
meson.add_devenv({'GST_PLUGIN_PATH': plugin_build_dir}, method: 'prepend')

summary({'Analytics meta': analytics_dep.found(), 'Plugin folder': plugin_dir}, bool_yn: true)
if plugin_dir != gst_deps[0].get_variable('pluginsdir') and get_option('plugin-dir') == ''
  summary('Note', 'GStreamer does not search that folder; scripts/install picks one that it does')
endif
