# SPDX-License-Identifier: MIT
project('gst-relax', 'c',
  version: '0.2.0',
  license: 'MIT',
  meson_version: '>= 1.0',
  default_options: ['buildtype=release', 'c_std=gnu11', 'warning_level=2'],
)

cc = meson.get_compiler('c')
add_project_arguments(
  # Fused multiply-adds would make the output depend on the instruction set.
  '-ffp-contract=off',
  '-fno-math-errno',
  '-D_GNU_SOURCE',
  cc.get_supported_arguments('-Wshadow', '-Wmissing-prototypes', '-Wvla', '-Wundef'),
  language: 'c',
)

pkgconfig = import('pkgconfig')
subdir('src')

gst_version = '>= 1.22'
gst_deps = [
  dependency('gstreamer-1.0', version: gst_version, required: get_option('gstreamer')),
  dependency('gstreamer-video-1.0', version: gst_version, required: get_option('gstreamer')),
]
have_gstreamer = gst_deps[0].found() and gst_deps[1].found()

# Callbacks have the parameters that GObject gives them, needed or not.
gobject_args = ['-Wno-unused-parameter']

if have_gstreamer
  subdir('gst')
endif
tests_option = get_option('tests').disable_auto_if(meson.is_subproject())
if dependency('glib-2.0', required: tests_option).found()
  if have_gstreamer
    subdir('docs/examples')
  endif
  subdir('tests')
  subdir('tools/edges')
  subdir('tools/outlines')
endif
