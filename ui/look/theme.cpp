#include "look/theme.h"

#include "look/icons.h"

#include <QApplication>
#include <QPainter>
#include <QPalette>
#include <QPixmapCache>
#include <QProxyStyle>
#include <QStyleOption>
#include <QWidget>

namespace kernelcam {

namespace {

// Fusion's own checkboxes can hardly be seen on a dark ground.
class TickingStyle final : public QProxyStyle {
public:
    TickingStyle() : QProxyStyle("Fusion") {}

    void drawPrimitive(PrimitiveElement element, const QStyleOption* option, QPainter* painter,
                       const QWidget* widget) const override
    {
        if (element != PE_IndicatorCheckBox) {
            QProxyStyle::drawPrimitive(element, option, painter, widget);
            return;
        }
        const bool isOn = option->state.testFlag(State_On);
        const QRectF box = QRectF(option->rect).adjusted(0.5, 0.5, -0.5, -0.5);
        painter->save();
        painter->setRenderHint(QPainter::Antialiasing);
        painter->setOpacity(option->state.testFlag(State_Enabled) ? 1 : 0.4);
        painter->setPen(option->state.testFlag(State_HasFocus) ? colours::text
                        : isOn                                 ? colours::accent
                                                               : colours::faint);
        painter->setBrush(isOn ? colours::accent : colours::field);
        painter->drawRoundedRect(box, 3, 3);
        painter->setPen(QPen(colours::stage, box.width() / 6, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
        const auto at = [&](double x, double y) {
            return box.topLeft() + QPointF(x * box.width(), y * box.height());
        };
        if (isOn)
            painter->drawPolyline(QPolygonF({at(0.24, 0.53), at(0.43, 0.72), at(0.77, 0.3)}));
        painter->restore();
    }
};

} // namespace

void applyTheme()
{
    using namespace colours;
    QApplication::setStyle(new TickingStyle);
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
    palette.setColor(QPalette::Link, accent);
    palette.setColor(QPalette::HighlightedText, stage);
    QApplication::setPalette(palette);

    // Under a style sheet, Qt 6.4 keeps caching the controls' pictures under new keys, and it never frees a
    // key. The controls are cheap to draw, so the cache is turned off.
    QPixmapCache::setCacheLimit(0);
    qApp->setStyleSheet(
        QString(R"(
        QToolButton { border: 1px solid transparent; border-radius: 6px; padding: 5px; }
        QToolButton:hover, QToolButton:checked { background: %1; }
        QToolButton:focus { border-color: %4; }
        QToolButton::menu-indicator { image: none; }
        QToolButton#reset { padding: 1px; }
        QToolButton:checked { border-color: %2; }
        QToolButton:checked:focus { border-color: %4; }
        QToolButton#tab, QToolButton#galleryButton { color: %3; padding: 5px 7px; }
        QToolButton#tab:checked { color: %4; }
        QToolButton#tileTitle { color: transparent; padding: 0; }
        QToolButton#tileTitle:hover, QToolButton#tileTitle:pressed { color: %6; background: %1; }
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
        QMenuBar { background: transparent; padding: 2px 6px 0; }
        QMenuBar::item { padding: 3px 9px; border-radius: 4px; }
        QMenuBar::item:selected { background: %2; }
        QListWidget#slides { border: none; background: transparent; outline: none; }
        QListWidget#slides::item { padding: 3px; }
        QListWidget#slides::item:selected { background: %2; color: %4; }
        QListWidget#outline, QListWidget#found, QListWidget#cards { border: none; background: transparent; outline: none; }
        QListWidget#found::item, QListWidget#cards::item { padding: 5px; border-radius: 6px; }
        QListWidget#outline::item:selected, QListWidget#found::item:selected, QListWidget#cards::item:selected, QListWidget#cards::item:hover { background: %2; color: %6; }
        QToolButton#fold, QToolButton#more { padding: 1px; color: %3; }
        QToolButton#fold:checked, QToolButton#more:checked { background: none; border-color: transparent; }
        QToolButton#fold:focus, QToolButton#more:focus { border-color: %4; }
        QLabel#presentingMark { color: %5; background: %1; border-radius: 6px; padding: 4px 10px; font-weight: bold; }
        QSplitter::handle { background: transparent; }
        QLabel#codeFile, QLabel#stepTitle, QLabel#tableSummary { font-weight: bold; }
        QFrame#step { border: none; border-top: 1px solid %1; }
        QToolButton#stepOptions { padding: 2px; }
        QPushButton#addStep::menu-indicator { image: none; }
        QLabel#muted, QLabel#hint, QLabel#stepTime, QLabel#time, QLabel#place, QLabel#histogramFigures { color: %3; }
        QLabel#caution, QLabel#stepNote { color: %5; }
        QFrame#banner { background: %1; border: 1px solid %2; border-radius: 8px; }
        QFrame#banner[trouble="true"] { border-color: %5; }
        QPushButton#link { color: %4; border: none; text-decoration: underline; padding: 2px 6px; }
    )")
            .arg(field.name(), line.name(), muted.name(), accent.name(), caution.name(), text.name()));
}

// Qt 6.4 caches the style of a spin box's text field and of a list's popup, but does not watch for their
// deletion while they are parts of such a control. A dying control is only a plain widget, so one more
// question to the style makes Qt watch them, and then forget them.
void avoidStyleSheetLeak(QWidget& control)
{
    QObject::connect(&control, &QObject::destroyed, [](const QObject* dying) {
        for (const QWidget* part : dying->findChildren<QWidget*>(Qt::FindDirectChildrenOnly))
            part->style()->pixelMetric(QStyle::PM_DefaultFrameWidth, nullptr, part);
    });
}

} // namespace kernelcam
