# SPDX-License-Identifier: MIT
if have_gstreamer
  executable('stopwatch', 'stopwatch.c',
    dependencies: [gst_deps, engine_dep, dependency('gstreamer-check-1.0')],
  )
endif
