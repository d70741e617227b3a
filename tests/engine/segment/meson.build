# SPDX-License-Identifier: MIT
studio = static_library('studio', 'scenery.c', 'studio.c', dependencies: grey_dep)
segment_tests = {
  'matching': [],
  'propagation': ['oracle.c'],
  'stills': [],
  'surfaces': [],
  'video': [],
  'learning': [],
  'memory': [],
  'awkward': [],
  'colour': [],
  'repeatability': [],
}
foreach name, sources : segment_tests
  program = executable(name, name + '.c', sources,
    link_with: studio,
    dependencies: [grey_dep, drive_dep],
  )
  test('segment-' + name, program, suite: 'engine', timeout: 60)
endforeach
