# SPDX-License-Identifier: MIT
engine_sources += files('engine.c', 'settings.c')
