# SPDX-License-Identifier: MIT
edge_tests = {
  'dictionary': [],
  'relaxation': ['oracle.c'],
  'evidence': [],
  'outline-map': [],
  'outline-net': ['outline-oracle.c'],
  'paper': [],
  'detection': [],
  'warm-start': [],
}
foreach name, sources : edge_tests
  program = executable(name, name + '.c', sources, dependencies: [grey_dep, drive_dep])
  test('edge-' + name, program, suite: 'engine', timeout: 60)
endforeach
