/* SPDX-License-Identifier: MIT */
/* What an element downstream did to a frame, done to its regions and contours. */
#pragma once

#include "gstrelaxgeometry.h"
#include "gstrelaxwarp.h"

/* `width` and `height` are the meta's. What is cropped away is left out, and a contour that is cut
 * becomes several. */
GstRelaxGeometry gst_relax_warp_geometry (
    const GstRelaxWarp *warp, const GstRelaxGeometry *geometry, int width, int height);

/* From the rows of one field to those of its frame. */
GstRelaxGeometry gst_relax_warp_field_geometry (
    const GstRelaxGeometry *geometry, const GstVideoInfo *video);
