# SPDX-License-Identifier: MIT
engine_sources += files('arena.c', 'plane.c', 'simd/isa.c', 'thread_pool.c')
