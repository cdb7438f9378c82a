#pragma once

#include "chain/chain.h"
#include "painter/tile_marks.h"

namespace kernelcam {

// These functions turn what the mouse draws into the shapes that settings hold.

Polygon boxBetween(Corner one, Corner other);
Corner shortened(Corner corner);
Corner cornerAt(const TileFrame& frame, const Geometry& view, QPointF position);
Polygon clockwiseFromTopLeft(Polygon corners);
Rectangle partOf(const Rectangle& crop, const Polygon& box);

// A parameter that has corners is read and written as zones. Those of a region or a warp have no names.
bool hasCorners(const Param& param);
std::vector<Zone> shapesOf(const Control& control);
std::string formatShapes(const std::vector<Zone>& shapes, const Param& param);

// Returns the name for another zone like this one. After P7 comes P8.
std::string nameAfter(const std::string& name, const std::vector<Zone>& zones);

// Moves a shape as far as it can go without leaving the picture.
Polygon movedBy(Polygon corners, Corner step);

} // namespace kernelcam
