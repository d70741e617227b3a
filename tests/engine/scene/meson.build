# SPDX-License-Identifier: MIT
foreach name : ['statistics', 'mean', 'validity', 'noise_map', 'light', 'motion', 'thread_pool']
  test('scene-' + name, executable(name, name + '.c', dependencies: grey_dep), suite: 'engine', timeout: 60)
endforeach
