#pragma once

#include "pipeline/result.h"
#include <QStringList>

namespace kernelcam {

// Puts what a result says about one of its visible views into words.

// Returns what the view's steps report, such as "learning, 40 of 120 · 3.1% moving".
QString readoutsOf(const Result& result, const std::string& view);

QStringList wordsFor(const std::vector<Reading>& readings);

// Returns why the view is blank, if it is.
QString refusalOf(const Result& result, const std::string& view);

// Says how the pinned chain and the current one differ for a view, in short lines: a step's name, and then
// its settings.
struct Differences {
    QStringList a;
    QStringList b;
};
Differences differencesOf(const Result& result, const std::string& view);

} // namespace kernelcam
