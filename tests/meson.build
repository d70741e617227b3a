fs = import('fs')
foreach folder : ['engine', 'elements', 'bench', 'fuzz']
  if fs.exists(folder / 'meson.build')
    subdir(folder)
  endif
endforeach
