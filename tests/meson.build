# SPDX-License-Identifier: MIT
subdir('engine')
subdir('bench')
subdir('fuzz')

if have_gstreamer
  subdir('elements')
  # These load the plugin into programs that were not built with the sanitizer.
  if get_option('b_sanitize') == 'none'
    subdir('docs')
  endif
endif
