# SPDX-License-Identifier: MIT
drive_dep = declare_dependency(
  link_with: static_library('drive', 'drive.c', dependencies: canvas_dep),
  include_directories: '.',
  dependencies: canvas_dep,
)

# An emulator or ThreadSanitizer would take many minutes over every case.
is_slow = meson.is_cross_build() or get_option('b_sanitize') == 'thread'
version_arg = '-DPROJECT_VERSION="@0@"'.format(meson.project_version())
foreach name : ['alpha', 'arguments', 'formats', 'roi', 'sizes']
  test(name, executable(name, name + '.c', c_args: version_arg, dependencies: drive_dep),
    args: ['-m', is_slow ? 'quick' : 'thorough'],
    suite: 'engine',
    timeout: 120,
  )
endforeach

# Sanitizers reserve more memory than any cap, and qemu ignores caps.
can_cap_memory = get_option('b_sanitize') == 'none' and not meson.is_cross_build()
resources = executable('resources', 'resources.c',
  c_args: can_cap_memory ? ['-DCAN_CAP_MEMORY'] : [],
  link_args: '-Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=aligned_alloc',
  dependencies: drive_dep,
)
test('resources', resources, suite: 'engine')

workers = executable('workers', 'workers.c',
  link_args: '-Wl,--wrap=rlx_count_cores',
  dependencies: [drive_dep, grey_dep],
)
test('workers', workers, suite: 'engine', timeout: 120)
