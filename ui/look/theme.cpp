#include "look/theme.h"

#include "look/icons.h"

#include <QApplication>
#include <QPalette>

namespace kernelcam {

void applyTheme()
{
    using namespace colours;
    QApplication::setStyle("Fusion");
    QApplication::setWindowIcon(makeIcon(Icon::Camera, accent));

    QPalette palette(field, chrome);
    for (const auto role :
         {QPalette::WindowText, QPalette::Text, QPalette::ButtonText, QPalette::ToolTipText}) {
        palette.setColor(role, text);
        palette.setColor(QPalette::Disabled, role, faint);
    }
    palette.setColor(QPalette::Base, field);
    palette.setColor(QPalette::ToolTipBase, field);
    palette.setColor(QPalette::PlaceholderText, faint);
    palette.setColor(QPalette::Highlight, accent);
    palette.setColor(QPalette::HighlightedText, stage);
    QApplication::setPalette(palette);

    qApp->setStyleSheet(
        QString(R"(
        QToolButton { border: 1px solid transparent; border-radius: 6px; padding: 5px; }
        QToolButton:hover, QToolButton:checked { background: %1; }
        QToolButton:focus { border-color: %4; }
        QToolButton::menu-indicator { image: none; }
        QToolButton#reset { padding: 1px; }
        QToolTip { background: %1; color: %6; border: 1px solid %2; padding: 5px; }
        QComboBox { padding: 4px 8px; combobox-popup: 0; }
        QComboBox QAbstractItemView::item { padding: 5px 8px; border: none; }
        QComboBox QAbstractItemView::item:selected { background: %2; color: %6; }
        QSlider { min-height: 18px; }
        QSlider::groove:horizontal { height: 4px; background: %2; border-radius: 2px; }
        QSlider::sub-page:horizontal { background: %4; border-radius: 2px; }
        QSlider::handle:horizontal { width: 14px; margin: -5px 0; background: %6; border-radius: 7px; }
        QSlider::handle:horizontal:focus { background: %4; }
        QSlider::sub-page:horizontal:disabled, QSlider::handle:horizontal:disabled { background: %2; }
        QLabel#heading { color: %3; font-weight: bold; padding-top: 10px; qproperty-indent: 0; }
        QCheckBox::indicator { width: 8px; height: 8px; border: 4px solid %2; border-radius: 5px; background: %2; }
        QCheckBox::indicator:checked { background: %6; border-color: %4; }
        QCheckBox::indicator:focus { border-color: %3; }
        QLabel#muted { color: %3; }
        QLabel#caution { color: %5; }
        QFrame#banner { background: %1; border: 1px solid %2; border-radius: 8px; }
        QFrame#banner[trouble="true"] { border-color: %5; }
        QPushButton#link { color: %4; border: none; text-decoration: underline; padding: 2px 6px; }
    )")
            .arg(field.name(), line.name(), muted.name(), accent.name(), caution.name(), text.name()));
}

} // namespace kernelcam
