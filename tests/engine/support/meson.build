# SPDX-License-Identifier: MIT
grey_deps = [dependency('glib-2.0'), engine_internals_dep]
grey_dep = declare_dependency(
  link_with: static_library('grey', 'grey.c', 'rig.c', dependencies: grey_deps),
  include_directories: '.',
  dependencies: grey_deps,
)
