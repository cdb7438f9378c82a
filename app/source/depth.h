#pragma once

#include "source/source.h"

namespace kernelcam {

// A frame of more than 8 bits comes with its own values, and with an image made from their type's whole
// range.

// Makes the image again if the chain asks for another range.
void applyRange(Frame& frame, const Chain& chain, const ImagePool& pool);

// If little of the frame shows in the type's whole range, this returns advice to set input.range. Otherwise
// it is empty.
std::string adviceOnDepth(const Frame& frame, const Chain& chain);

} // namespace kernelcam
