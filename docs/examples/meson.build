# SPDX-License-Identifier: MIT
examples = [
  executable('library', 'library.c', dependencies: relax_dep),
  executable('read_meta', 'read_meta.c', c_args: gobject_args, dependencies: gst_deps),
]
examples_build_dir = meson.current_build_dir()
