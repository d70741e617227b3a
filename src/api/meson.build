# SPDX-License-Identifier: MIT
engine_sources += files('abi.c', 'engine.c', 'settings.c', 'things.c')
