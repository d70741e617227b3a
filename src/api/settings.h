/* SPDX-License-Identifier: MIT */
/* Checking settings. */
#pragma once

#include <relax/relax.h>

bool rlx_settings_are_valid (const RelaxSettings *settings);
