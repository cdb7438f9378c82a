#pragma once

#include "core/filter.h"

namespace kernelcam {

// Every filter, each after those whose views it reads.
const std::vector<Filter>& allFilters();
const std::vector<const Param*>& allParams();
const Views& allViews(); // That are pictures.
const std::vector<Workspace>& allWorkspaces();
const Views& defaultViews();

// Names ignore letter case. An unknown one throws UsageError, which suggests the nearest.
const Param& findParam(std::string_view key);
const View& findView(std::string_view name);

// Reads "KEY=VALUE".
Assignment parseAssignment(std::string_view text);

// Reads "A,B".
Views parseViews(std::string_view names);

} // namespace kernelcam
