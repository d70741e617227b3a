project('gst-relax', 'c',
  version: '0.1.0',
  license: 'MIT',
  meson_version: '>= 1.0',
  default_options: ['buildtype=release', 'c_std=gnu11', 'warning_level=2'],
)

cc = meson.get_compiler('c')
add_project_arguments(
  # Fused multiply-adds would make the output depend on the instruction set.
  '-ffp-contract=off',
  '-fno-math-errno',
  cc.get_supported_arguments('-Wshadow', '-Wmissing-prototypes', '-Wvla', '-Wundef'),
  language: 'c',
)

subdir('src')
