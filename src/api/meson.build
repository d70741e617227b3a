engine_sources += files('engine.c', 'settings.c')
