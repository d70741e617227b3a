fs = import('fs')
foreach folder : ['engine', 'bench', 'fuzz']
  if fs.exists(folder / 'meson.build')
    subdir(folder)
  endif
endforeach

if have_gstreamer
  subdir('elements')
endif
