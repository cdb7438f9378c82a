#include "panel/chain_outline.h"

#include "look/widgets.h"

#include <QPainter>
#include <QPainterPath>

namespace kernelcam {

constexpr int outlineGutter = 34;

ChainOutline::ChainOutline(const std::function<void(const std::string&)>& onChosen)
{
    setObjectName("outline");
    setAccessibleName("The steps, and what feeds each");
    setFocusPolicy(Qt::TabFocus);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setIconSize({outlineGutter, 1});
    for (const auto chosen : {&QListWidget::itemClicked, &QListWidget::itemActivated})
        connect(this, chosen, this, [this, onChosen](const QListWidgetItem* item) {
            onChosen(std::string(names_.at(row(item))));
        });
}

void ChainOutline::showSteps(const Chain& chain, const std::vector<StepControls>& steps)
{
    names_.clear();
    links_.clear();
    QStringList lines;
    for (const auto& [step, params] : steps) {
        QStringList read;
        for (const Param* param : params) {
            if (param->type != ParamType::Input || step->settings.text(*param).empty())
                continue;
            const std::string view = step->settings.text(*param);
            if (const auto maker = std::ranges::find(names_, chain.view(view).step->name);
                maker != names_.end())
                links_.push_back({static_cast<int>(maker - names_.begin()), static_cast<int>(names_.size()),
                                  param == step->filter->mainInput()});
            read << qt(view);
        }
        read.removeDuplicates();
        names_.push_back(step->name);
        lines << qt(step->filter->readsFrame() ? step->mainView() : step->name) +
                     (read.isEmpty() ? "" : "  ←  " + read.join(", "));
    }
    if (std::exchange(lines_, lines) != lines) {
        QPixmap room(iconSize()); // It keeps the text clear of the curves.
        room.fill(Qt::transparent);
        clear();
        for (const QString& line : lines)
            (new QListWidgetItem(room, line, this))->setSizeHint({0, fontMetrics().height() + 2});
        setFixedHeight(count() * (fontMetrics().height() + 2) + 4);
    }
    viewport()->update();
}

void ChainOutline::mark(const std::string& step)
{
    setCurrentRow(static_cast<int>(std::ranges::find(names_, step) - names_.begin()));
}

void ChainOutline::paintEvent(QPaintEvent* event)
{
    QListWidget::paintEvent(event);
    QPainter painter(viewport());
    painter.setRenderHint(QPainter::Antialiasing);
    const auto dotOf = [this](int row) {
        return QPointF(outlineGutter - 3, visualItemRect(item(row)).center().y() + 1);
    };
    for (const auto [from, to, isMain] : links_) {
        const QPointF bulge(-std::min(9.0 * (to - from - 1), 38.0), 0);
        QPainterPath curve(dotOf(from));
        curve.cubicTo(dotOf(from) + bulge, dotOf(to) + bulge, dotOf(to));
        painter.strokePath(curve, isMain ? QPen(colours::accent, 1.5) : QPen(colours::muted, 1, Qt::DotLine));
    }
    painter.setPen(Qt::NoPen);
    painter.setBrush(colours::text);
    for (int row = 0; row < count(); ++row)
        painter.drawEllipse(dotOf(row), 2.5, 2.5);
}

} // namespace kernelcam
