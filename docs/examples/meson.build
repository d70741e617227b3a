# SPDX-License-Identifier: MIT
examples = [
  executable('library', 'library.c', dependencies: relax_dep),
  executable('read_geometry', 'read_geometry.c',
    include_directories: public_include,
    dependencies: gst_deps,
  ),
  executable('read_meta', 'read_meta.c', c_args: gobject_args, dependencies: gst_deps),
]
examples_build_dir = meson.current_build_dir()
