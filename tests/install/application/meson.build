# SPDX-License-Identifier: MIT
project('application', 'c')

# From an installed copy, or from subprojects/gst-relax.wrap.
plugin_dep = dependency('gstrelax', default_options: ['default_library=static'])

executable('application', 'application.c', dependencies: plugin_dep)
