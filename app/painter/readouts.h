#pragma once

#include "pipeline/result.h"
#include <QStringList>

namespace kernelcam {

// Puts what a result says about one of its visible views into words.

// What its steps report, such as "learning, 40 of 120 · 3.1% moving".
QString readoutsOf(const Result& result, const std::string& view);

QStringList wordsFor(const std::vector<Reading>& readings);

// Why it is blank, if it is.
QString refusalOf(const Result& result, const std::string& view);

// How the pinned chain and the current one differ behind it, in short lines: a step's name, and then its
// settings.
struct Differences {
    QStringList a;
    QStringList b;
};
Differences differencesOf(const Result& result, const std::string& view);

} // namespace kernelcam
