/* SPDX-License-Identifier: MIT */
/* The text of the `means` property: a list of greys and colours.
 *
 * It is a string because a GstValueArray cannot mix the two. */
#pragma once

#include "gstrelaxproperties.h"

extern const GstRelaxSyntax gst_relax_means_syntax;
