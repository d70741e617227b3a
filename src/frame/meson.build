engine_sources += files('arena.c', 'plane.c')
