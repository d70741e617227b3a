/* SPDX-License-Identifier: MIT */
/* Codes the colours of graphics for HDR video, by the levels of ITU-R BT.2408. */
#pragma once

#include <relax/relax.h>

/* From 0xRRGGBB to R, G and B between 0 and 255. */
void rlx_transfer_color (RelaxTransfer transfer, uint32_t color, float rgb[3]);
