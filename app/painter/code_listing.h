#pragma once

#include "painter/stage_layout.h"

#include <QImage>

namespace kernelcam {

// Draws a kernel's code as the editor shows it, for an audience or a film that cannot see the editor.
QImage drawListing(const std::string& code, const CodeViewport& viewport, const StageLayout& layout);

// The editor and the listing share these two.
QColor inkOf(CodeViewport::Remark::Kind kind);
QColor backgroundOf(CodeViewport::Remark::Kind kind);

} // namespace kernelcam
