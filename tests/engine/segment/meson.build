# SPDX-License-Identifier: MIT
segment_tests = {
  'matching': [],
  'stills': ['studio.c'],
  'video': ['studio.c'],
  'colour': [],
  'repeatability': [],
}
foreach name, sources : segment_tests
  program = executable(name, name + '.c', sources, dependencies: [grey_dep, drive_dep])
  test('segment-' + name, program, suite: 'engine', timeout: 60)
endforeach
