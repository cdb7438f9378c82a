#pragma once

class QWidget;

namespace kernelcam {

// Shows a sheet of the window's keys and mouse gestures. The keys are read from its menus, so they cannot go
// out of date.
void showKeyList(QWidget& window);

} // namespace kernelcam
