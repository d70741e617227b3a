/* SPDX-License-Identifier: MIT */
/* Measures what else there is to know of classes whose means are settled. */
#pragma once

#include "segment/classes/classes.h"
#include "segment/classes/identity.h"

/* Fills in all but `count`, `are_new` and `moved`. What the labels or a painted picture would show
 * is held steady, unless the classes are `anew`. */
void rlx_classes_describe (Classes *classes, Clustering *clustering, const Identities *identities,
    const Request *request, bool anew);
