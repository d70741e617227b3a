# SPDX-License-Identifier: MIT
watch_lib = static_library('watch', 'watch.c', dependencies: grey_dep)
foreach name : ['mattes', 'regions', 'selection', 'tracks']
  test('geometry-' + name, executable(name, name + '.c', link_with: watch_lib, dependencies: [grey_dep, canvas_dep]),
    suite: 'engine',
    timeout: 120,
  )
endforeach
