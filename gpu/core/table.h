#pragma once

#include <cstddef>
#include <span>
#include <string_view>
#include <vector>

namespace kernelcam {

struct TableColumn {
    std::string_view name; // Scripts depend on this name, so it can never change.
    int decimals = 0;      // Files get at most this many decimals. If it is 0, the values are whole numbers.
};

using TableColumns = std::span<const TableColumn>;

// A table holds the numbers that one step has found in one frame.
struct Table {
    TableColumns columns{};
    std::vector<double> values{}; // The values go row by row.
    std::size_t omitted = 0;      // This many rows were found but left out, because there were too many.

    std::size_t rowCount() const { return columns.empty() ? 0 : values.size() / columns.size(); }
    double at(std::size_t row, std::size_t column) const { return values[row * columns.size() + column]; }

    // Returns the index of a column, or -1 if there is none of that name.
    int find(std::string_view name) const
    {
        for (std::size_t column = 0; column < columns.size(); ++column) {
            if (columns[column].name == name)
                return static_cast<int>(column);
        }
        return -1;
    }
};

} // namespace kernelcam
