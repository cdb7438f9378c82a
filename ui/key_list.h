#pragma once

class QWidget;

namespace kernelcam {

// A sheet of the window's keys, read from its actions, so that it cannot go out of date.
void showKeyList(QWidget& window);

} // namespace kernelcam
