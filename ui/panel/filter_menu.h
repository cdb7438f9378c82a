#pragma once

#include "core/filter.h"

#include <functional>

class QMenu;

namespace kernelcam {

// Offers every filter that can be a step, by group.
void fillWithFilters(QMenu& menu, const std::function<void(const Filter&)>& onChosen);

} // namespace kernelcam
