fs = import('fs')
foreach folder : ['engine', 'bench', 'fuzz']
  if fs.exists(folder / 'meson.build')
    subdir(folder)
  endif
endforeach

if have_gstreamer
  subdir('elements')
  # These load the plugin into programs that were not built with the sanitizer.
  if get_option('b_sanitize') == 'none'
    subdir('docs')
  endif
endif
