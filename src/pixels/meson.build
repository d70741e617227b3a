orcc = [find_program('orcc'), '--init-function', 'rlx_orc_init', '-o', '@OUTPUT@']
engine_sources += [
  custom_target(input: 'intensity.orc', output: 'intensity_orc.c',
    command: orcc + ['--implementation', '--include', 'pixels/intensity_orc.h', '@INPUT@']),
  custom_target(input: 'intensity.orc', output: 'intensity_orc.h',
    command: orcc + ['--header', '@INPUT@']),
]

engine_sources += files(
  'bars.c',
  'color.c',
  'extent.c',
  'format.c',
  'painter.c',
  'palette.c',
  'reader.c',
  'source.c',
  'window.c',
)
kernel_sources += files('paint_kernels.c', 'read_kernels.c')
