# SPDX-License-Identifier: MIT
shared_module('fitting', 'fitting.c',
  dependencies: engine_internals_dep,
  link_args: '-Wl,--wrap=rlx_chains_relax',
  build_by_default: false,
)
