#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace kernelcam {

inline constexpr int maxMatrixSide = 15;

// A matrix is a grid of weights with odd sides. Its cells stay text, so that 1/9 is still 1/9 when it is
// shown.
struct Matrix {
    int rows = 0;
    int columns = 0;
    std::vector<std::string> cells{}; // The cells go row by row.

    std::vector<double> values() const;
};

// Reads weights as they are pasted from MATLAB, NumPy, C, a spreadsheet or a book. Throws
// UsageError with the cause.
Matrix parseMatrix(std::string_view text);

// Returns text such as "0 -1 0; -1 5 -1; 0 -1 0".
std::string formatMatrix(const Matrix& matrix);

} // namespace kernelcam
