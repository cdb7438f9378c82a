#pragma once

#include <algorithm>
#include <vector>

namespace kernelcam {

bool contains(const auto& list, const auto& item)
{
    return std::find(list.begin(), list.end(), item) != list.end();
}

// Appends those items that the list does not have yet, in their order.
template <typename T> void addMissing(std::vector<T>& list, const std::vector<T>& more)
{
    for (const T& item : more) {
        if (!contains(list, item))
            list.push_back(item);
    }
}

} // namespace kernelcam
