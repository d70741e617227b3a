# SPDX-License-Identifier: MIT
canvas_deps = [dependency('glib-2.0'), engine_dep]
canvas_dep = declare_dependency(
  link_with: static_library('canvas', 'canvas.c', dependencies: canvas_deps),
  include_directories: '.',
  dependencies: canvas_deps,
)

foreach name, sources : {'reading': ['cases.c'], 'painting': ['cases.c'], 'code_window': []}
  program = executable(name, name + '.c', sources, dependencies: [canvas_dep, engine_internals_dep])
  test(name, program, suite: 'engine')
  if name == 'reading'
    foreach code : ['backup', 'emulate']
      test(name + '-orc-' + code, program, suite: 'engine', env: {'ORC_CODE': code})
    endforeach
  endif
endforeach
