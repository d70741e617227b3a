# SPDX-License-Identifier: MIT
# libFuzzer comes with Clang. `.ci/run fuzz` builds this with coverage and the sanitizers.
if cc.get_id() == 'clang'
  executable('fuzz-engine', 'engine.c',
    link_args: '-fsanitize=fuzzer',
    dependencies: drive_dep,
    build_by_default: false,
  )
endif
