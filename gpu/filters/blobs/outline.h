#pragma once

#include "filters/blobs/sighting.h"

#include <vector>

namespace kernelcam {

// These are in pixels, and are estimates for the thing that the pixels were taken from.
struct BlobShape {
    double length; // These three describe the smallest box at any angle.
    double breadth;
    double angle; // It is in degrees clockwise from the right, from 0 up to 180.
    double perimeter;
    double circularity;
    int corners;
};

// Traces a blob's outer outline in a mask on the host, and measures that. It keeps its memory from one blob
// to the next.
class OutlineMeter {
public:
    BlobShape measure(const BitMask& mask, const FoundBlob& found);

private:
    double trace(const BitMask& mask, Point start);
    void findHull(const Blob& blob);
    void fitBox(BlobShape& shape) const;
    void simplify(std::size_t from, std::size_t to, double tolerance);
    int countCorners(Offset centre, double tolerance);
    Offset at(std::size_t place) const;

    std::vector<Point> outline_;
    std::vector<std::array<int, 2>> rowEnds_;
    std::vector<Point> hull_;
    std::vector<Offset> corners_;
};

} // namespace kernelcam
