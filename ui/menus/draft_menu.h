#pragma once

#include "common/files.h"

#include <QMenu>

namespace kernelcam {

// Fills a menu with the newest drafts, each under its time and its first words. The last item opens their
// folder.
void listDrafts(QMenu& menu, const std::vector<Path>& newestFirst,
                const std::function<void(const Path&)>& open);

} // namespace kernelcam
