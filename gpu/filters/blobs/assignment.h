#pragma once

#include <vector>

namespace kernelcam {

// Lists the columns that each row may take. A row may also go without, at its own cost.
struct Choices {
    struct Choice {
        int column;
        double cost;
    };

    std::vector<Choice> choices{};
    std::vector<int> ends{}; // Each row's choices end here.

    void endRow(double costOfNone)
    {
        choices.push_back({-1, costOfNone});
        ends.push_back(static_cast<int>(choices.size()));
    }
};

// Returns a column for each row, or -1, so that no column is taken twice and the total cost is least.
std::vector<int> cheapestAssignment(const Choices& choices, int columnCount);

} // namespace kernelcam
