# SPDX-License-Identifier: MIT
# Samples to working units. Each function moves the sample to the top of a 16-bit word, so that
# one high multiplication applies a fractional gain.

# For samples that share their word with chroma or with unused bits.
.function rlx_orc_luma_from_words
.dest 2 luma orc_int16
.source 2 samples
.param 2 shift
.param 2 mask
.param 2 gain
.param 2 offset
.temp 2 word

shlw word, samples, shift
andw word, word, mask
mulhuw word, word, gain
addw luma, word, offset


# Spreads the codes from `first` to `last`, and squeezes those on either side.
.function rlx_orc_luma_from_window
.dest 2 luma orc_int16
.source 2 samples
.param 2 first
.param 2 last
.param 2 shift
.param 2 gain
.param 2 offset
.param 2 low_gain
.param 2 high_gain
.temp 2 word
.temp 2 beyond

minuw word, samples, last
subusw word, word, first
shlw word, word, shift
mulhuw word, word, gain
addw word, word, offset
subusw beyond, samples, last
mulhuw beyond, beyond, high_gain
addw word, word, beyond
subusw beyond, first, samples
mulhuw beyond, beyond, low_gain
subw luma, word, beyond


.function rlx_orc_swap_bytes
.dest 2 swapped
.source 2 samples

swapw swapped, samples


.function rlx_orc_average
.dest 2 mean orc_int16
.source 2 other orc_int16

avguw mean, mean, other
