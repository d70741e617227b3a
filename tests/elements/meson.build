# SPDX-License-Identifier: MIT
element_test_deps = [
  gst_deps,
  analytics_dep,
  relax_dep,
  dependency('gstreamer-check-1.0'),
  dependency('gstreamer-controller-1.0'),
  cc.find_library('m'),
]
element_test_args = gobject_args + analytics_args + [
  '-DPLUGIN_FILE="@0@"'.format(plugin.full_path()),
  '-DSOURCE_DIR="@0@"'.format(meson.current_source_dir()),
  '-DSCRATCH_DIR="@0@"'.format(meson.current_build_dir() / 'scratch'),
  '-DSANITIZED=@0@'.format(get_option('b_sanitize') == 'none' ? 0 : 1),
]
rig_lib = static_library('rig', 'rig.c', 'scene.c', 'wellformed.c',
  c_args: element_test_args,
  dependencies: element_test_deps,
)

names = [
  'buffers', 'compositing', 'export', 'fields', 'formats', 'geometry', 'lists', 'live', 'meta',
  'negotiation', 'presets', 'properties', 'streams', 'travel', 'unpacking',
]
foreach name : names
  test(name,
    executable(name, name + '.c',
      c_args: element_test_args,
      link_with: rig_lib,
      sources: get_option('b_sanitize') == 'thread' ? 'visible_locks.c' : [],
      dependencies: element_test_deps,
    ),
    suite: 'elements',
    depends: plugin,
    protocol: 'tap',
    timeout: 600,
  )
endforeach
