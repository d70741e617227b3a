scene_deps = [dependency('glib-2.0'), engine_internals_dep]
scene_dep = declare_dependency(
  link_with: static_library('scene', 'scene.c', 'rig.c', dependencies: scene_deps),
  include_directories: '.',
  dependencies: scene_deps,
)
