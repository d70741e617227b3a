# SPDX-License-Identifier: MIT
edge_tests = {
  'dictionary': [],
  'field': ['oracle.c'],
  'chains': [],
  'evidence': ['shapes.c'],
  'outline-map': [],
  'outline-net': ['outline-oracle.c'],
  'paper': [],
  'detection': [],
  'lines': ['shapes.c'],
  'contours': ['shapes.c'],
  'strokes': ['shapes.c'],
  'focus': ['shapes.c'],
  'trouble': [],
  'memory': [],
  'warm-start': [],
}
foreach name, sources : edge_tests
  program = executable(name, name + '.c', sources, dependencies: [grey_dep, drive_dep])
  test('edge-' + name, program, suite: 'engine', timeout: 60)
endforeach
