#include "look/theme.h"

#include "look/icons.h"

#include <QApplication>
#include <QPalette>

namespace kernelcam {

QColor colourOfWeight(double share)
{
    const QColor full = share < 0 ? QColor(40, 96, 176) : QColor(168, 92, 28);
    const auto mix = [amount = std::sqrt(std::abs(share))](int from, int to) {
        return qRound(from + amount * (to - from));
    };
    using colours::field;
    return {mix(field.red(), full.red()), mix(field.green(), full.green()), mix(field.blue(), full.blue())};
}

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
        QToolButton:checked { border-color: %2; }
        QToolButton:checked:focus { border-color: %4; }
        QToolButton#tab { color: %3; padding: 5px 7px; }
        QToolButton#tab:checked { color: %4; }
        QToolButton#tileTitle { color: %3; padding: 0; }
        QToolButton#tileTitle:hover { color: %6; }
        QTableView { gridline-color: %2; background: transparent; }
        QTableView::item:focus { border: 2px solid %4; }
        QTableView#tableRows { selection-background-color: %2; selection-color: %5; outline: none; }
        QTableView#tableRows::item:focus { border: none; background: %2; }
        QTableView#tableRows QHeaderView::section { background: %1; color: %3; border: none; padding: 2px 3px; }
        QPushButton:checked { color: %4; }
        QScrollBar { background: transparent; width: 8px; height: 8px; }
        QScrollBar::handle { background: %2; border-radius: 4px; min-width: 24px; min-height: 24px; }
        QScrollBar::add-line, QScrollBar::sub-line { width: 0; height: 0; }
        QScrollBar::add-page, QScrollBar::sub-page { background: none; }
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
        QMenu#filters::item { padding: 3px 12px; }
        QMenu#filters::item:selected { background: %2; }
        QMenu#filters::item:disabled { color: %4; background: none; }
        QPlainTextEdit#codeEditor { background: #101218; selection-background-color: %2; selection-color: %6; }
        QSplitter::handle { background: transparent; }
        QLabel#codeFile, QLabel#stepTitle, QLabel#tableSummary { font-weight: bold; }
        QFrame#step { border: none; border-top: 1px solid %1; }
        QToolButton#stepOptions { padding: 2px; }
        QPushButton#addStep::menu-indicator { image: none; }
        QCheckBox::indicator { width: 8px; height: 8px; border: 4px solid %2; border-radius: 5px; background: %2; }
        QCheckBox::indicator:checked { background: %6; border-color: %4; }
        QCheckBox::indicator:focus { border-color: %3; }
        QLabel#muted, QLabel#stepTime, QLabel#time, QLabel#histogramFigures { color: %3; }
        QLabel#caution, QLabel#stepNote { color: %5; }
        QFrame#banner { background: %1; border: 1px solid %2; border-radius: 8px; }
        QFrame#banner[trouble="true"] { border-color: %5; }
        QPushButton#link { color: %4; border: none; text-decoration: underline; padding: 2px 6px; }
    )")
            .arg(field.name(), line.name(), muted.name(), accent.name(), caution.name(), text.name()));
}

} // namespace kernelcam
