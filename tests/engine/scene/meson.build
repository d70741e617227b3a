# SPDX-License-Identifier: MIT
foreach name : ['statistics', 'mean', 'validity', 'noise_map', 'light', 'motion']
  test('scene-' + name, executable(name, name + '.c', dependencies: grey_dep), suite: 'engine', timeout: 60)
endforeach

can_thread_after_fork = get_option('b_sanitize') == 'none' and not meson.is_cross_build()
thread_pool = executable('thread_pool', 'thread_pool.c',
  c_args: '-DCAN_THREAD_AFTER_FORK=@0@'.format(can_thread_after_fork.to_int()),
  dependencies: grey_dep,
)
test('scene-thread_pool', thread_pool, suite: 'engine', timeout: 120)
