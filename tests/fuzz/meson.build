# SPDX-License-Identifier: MIT
# libFuzzer comes with Clang. `.ci/run fuzz` builds this with coverage and the sanitizers.
if cc.get_id() == 'clang'
  executable('fuzz-engine', 'engine.c',
    link_args: '-fsanitize=fuzzer',
    dependencies: drive_dep,
    build_by_default: false,
  )
  if have_gstreamer
    executable('fuzz-text', 'text.c', '../elements/wellformed.c', plugin_text_sources,
      c_args: gobject_args,
      include_directories: ['../elements', '../../gst'],
      link_args: '-fsanitize=fuzzer',
      dependencies: [engine_dep, gst_deps],
      build_by_default: false,
    )
  endif
endif
