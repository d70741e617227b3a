# SPDX-License-Identifier: MIT
engine_sources += files('arena.c', 'bit_map.c', 'byte_map.c', 'cores.c', 'plane.c', 'ranking.c', 'simd/isa.c', 'statistics.c', 'thread_pool.c')
