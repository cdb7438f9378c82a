#pragma once

#include <QMenuBar>

namespace kernelcam {

// Makes a menu bar with every command of the window, and its key. The parts of the window make their own
// actions and menus, and this finds them by their names.
QMenuBar* makeMenuBar(QWidget& window);

// Adds the actions and menus with these names, which have spaces between them. A hyphen is a separator.
void addCommands(QMenu& menu, const QWidget& window, const QString& names);

} // namespace kernelcam
