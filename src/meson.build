# SPDX-License-Identifier: MIT
public_include = include_directories('../include')
engine_include = include_directories('.', '../include')
engine_deps = [dependency('orc-0.4'), dependency('threads'), cc.find_library('m')]

# Each folder adds to these. Kernels are compiled once for every instruction set.
engine_sources = []
kernel_sources = []
# From the bottom layer up: each includes only those before it.
subdir('base')
subdir('input')
subdir('scene')
subdir('geometry')
subdir('edge')
subdir('segment')
subdir('render')
subdir('api')

# A subproject gets its parent's options, and Meson's default of -O0 makes the engine ten times
# slower.
engine_options = ['c_std=gnu11']
optimize = get_option('optimize').disable_auto_if(not meson.is_subproject())
if optimize.allowed() and get_option('optimization') == '0'
  engine_options += 'optimization=3'
endif

isa_flags = {'baseline': []}
if host_machine.cpu_family() == 'x86_64'
  avx2_flags = ['-mavx2', '-mbmi', '-mbmi2', '-mpopcnt']
  isa_flags += {
    'avx2': avx2_flags,
    'avx512': avx2_flags + ['-mavx512bw', '-mavx512dq', '-mavx512vl', '-mavx512vbmi', '-mavx512vbmi2'],
  }
endif

kernel_libs = []
foreach isa, flags : isa_flags
  kernel_libs += static_library('relax-' + isa, kernel_sources,
    c_args: flags + ['-DISA_SUFFIX=' + isa],
    include_directories: engine_include,
    gnu_symbol_visibility: 'hidden',
    pic: true,
    override_options: engine_options,
  )
endforeach

engine_lib = static_library('relax-engine', engine_sources,
  include_directories: engine_include,
  dependencies: engine_deps,
  link_whole: kernel_libs,
  gnu_symbol_visibility: 'hidden',
  pic: true,
  override_options: engine_options,
)

# The public API, linked statically.
engine_dep = declare_dependency(
  link_with: engine_lib,
  include_directories: public_include,
  dependencies: engine_deps,
)

# The same with the private headers, for tests.
engine_internals_dep = declare_dependency(dependencies: engine_dep, include_directories: engine_include)

# The installed library.
relax_lib = library('relax',
  link_whole: engine_lib,
  dependencies: engine_deps,
  version: '1.0.0', # of the ABI, which api/abi.c pins
  install: true,
)
relax_dep = declare_dependency(link_with: relax_lib, include_directories: public_include)
meson.override_dependency('relax', relax_dep)
install_headers('../include/relax/relax.h', subdir: 'relax')
pkgconfig.generate(relax_lib, description: 'Steady edges and label maps from video frames')
