# SPDX-License-Identifier: MIT
orcc = [find_program('orcc'), '--init-function', 'rlx_orc_init', '-o', '@OUTPUT@']
engine_sources += [
  custom_target(input: 'intensity.orc', output: 'intensity_orc.c',
    command: orcc + ['--implementation', '--include', 'input/intensity_orc.h', '@INPUT@']),
  custom_target(input: 'intensity.orc', output: 'intensity_orc.h',
    command: orcc + ['--header', '@INPUT@']),
]

engine_sources += files(
  'code_window.c',
  'color.c',
  'extent.c',
  'format.c',
  'reader.c',
  'source.c',
)
kernel_sources += files('channel_kernels.c', 'read_kernels.c')
