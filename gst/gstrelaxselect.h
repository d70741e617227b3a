/* SPDX-License-Identifier: MIT */
/* The text of the `select` property: a word, a list of class ids or a colour. */
#pragma once

#include "gstrelaxproperties.h"

extern const GstRelaxSyntax gst_relax_select_syntax;
