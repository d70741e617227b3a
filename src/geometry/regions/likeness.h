/* SPDX-License-Identifier: MIT */
/* Whether a class looks like a colour. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* Colours are 0xRRGGBB. */
bool rlx_color_is_grey (uint32_t color);

/* Below 1 if `seen` could be a surface of the `wanted` colour, in some light. */
float rlx_color_unlikeness (uint32_t wanted, uint32_t seen);
