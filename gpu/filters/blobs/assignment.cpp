#include "filters/blobs/assignment.h"

#include <algorithm>
#include <limits>
#include <span>
#include <utility>

namespace kernelcam {

// This is the Hungarian method for a sparse table. Each row is added along the cheapest path to a free
// column, and prices keep every step of such a path from being negative. Going without is a column that only
// that row can take.
std::vector<int> cheapestAssignment(const Choices& choices, int columnCount)
{
    constexpr double far = std::numeric_limits<double>::infinity();
    struct Column {
        double price = 0;
        double distance = far;
        int owner = -1;
        int reachedFrom = -1;
        double costFromThere = 0;
        bool isSettled = false;
    };
    std::vector<Column> columns(columnCount + choices.ends.size());
    std::vector<int> taken(choices.ends.size(), -1);
    std::vector<double> paid(choices.ends.size());
    std::vector<int> reached;
    std::vector<std::pair<double, int>> open;
    for (int start = 0; start < std::ssize(taken); ++start) {
        int at = -1;
        double offset = 0;
        for (int row = start; row >= 0; row = columns[at].owner) {
            if (at >= 0)
                offset = columns[at].distance - (paid[row] - columns[at].price);
            const int first = row > 0 ? choices.ends[row - 1] : 0;
            for (const auto [named, cost] :
                 std::span(choices.choices).subspan(first, choices.ends[row] - first)) {
                const int number = named < 0 ? columnCount + row : named;
                Column& column = columns[number];
                if (const double distance = offset + cost - column.price;
                    !column.isSettled && distance < column.distance) {
                    if (column.distance == far)
                        reached.push_back(number);
                    column = {column.price, distance, column.owner, row, cost};
                    open.emplace_back(-distance, number);
                    std::ranges::push_heap(open);
                }
            }
            do {
                std::ranges::pop_heap(open);
                at = open.back().second;
                open.pop_back();
            } while (columns[at].isSettled);
            columns[at].isSettled = true;
        }
        const double length = columns[at].distance;
        while (at >= 0) {
            const int row = columns[at].owner = columns[at].reachedFrom;
            paid[row] = columns[at].costFromThere;
            at = std::exchange(taken[row], at);
        }
        for (const int number : reached) {
            Column& column = columns[number];
            column = {column.price - (column.isSettled ? length - column.distance : 0), far, column.owner};
        }
        reached.clear();
        open.clear();
    }
    std::ranges::replace_if(taken, [columnCount](int column) { return column >= columnCount; }, -1);
    return taken;
}

} // namespace kernelcam
