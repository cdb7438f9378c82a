#pragma once

#include "core/image_view.h"

namespace kernelcam {

// Holds a value for each byte of the longest row, with room on each side for a border and for whole vectors.
template <typename T> class RowBuffer {
public:
    static constexpr int apron = 448;

    T* at(int x = 0) { return values_.data() + apron + x; }

private:
    alignas(64) std::array<T, 3 * maxFrameSide + 2 * apron> values_;
};

} // namespace kernelcam
