#pragma once

#include <QWidget>

namespace kernelcam {

void showManual(QWidget& window);
void showAbout(QWidget& window);

} // namespace kernelcam
