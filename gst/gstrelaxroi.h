/* SPDX-License-Identifier: MIT */
/* The text of the `roi` property: shapes between semicolons, each a list of x,y points. */
#pragma once

#include "gstrelaxproperties.h"

extern const GstRelaxSyntax gst_relax_roi_syntax;
