/* SPDX-License-Identifier: MIT */
/* How shading is taken out of a sample. A cell's boost is what brightens it to the common light:
 * its distance from black, or from neutral in chroma, grows by boost / BOOST_ONE of itself. */
#pragma once

#include "base/plane.h"

#define BOOST_ONE 4096

static inline int16_t
unlit_value (int plane)
{
  return plane ? UNITS_NEUTRAL : UNITS_BLACK;
}

static inline float
boost_factor (int boost)
{
  return 1 + (float) boost / BOOST_ONE;
}

static inline float
flatten (float value, int plane, float factor)
{
  const float origin = unlit_value (plane);

  return clamp_float (origin + (value - origin) * factor, 0, UNITS_MAX);
}
