#pragma once

class QWidget;

namespace kernelcam {

// Makes the row at the top of the window. Its buttons are for actions that the window must have already.
QWidget* makeToolBar(const QWidget& window, QWidget* sourcePicker, QWidget* recordBar);

} // namespace kernelcam
