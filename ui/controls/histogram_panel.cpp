#include "controls/histogram_panel.h"

#include "engine/relevance.h"
#include "look/widgets.h"

#include <QAction>
#include <QComboBox>
#include <QGridLayout>
#include <QMouseEvent>
#include <QPainter>

namespace kernelcam {

class HistogramPlot final : public QWidget {
public:
    HistogramPlot(Tuner& tuner, std::function<void(int)> onDrag) : tuner_(tuner), onDrag_(std::move(onDrag))
    {
        setObjectName("histogramPlot");
        setAccessibleName("Histogram");
        setFixedHeight(fontMetrics().height() * 5);
    }

    void setCounts(const LevelCounts& counts)
    {
        if (std::exchange(counts_, counts) != counts)
            update();
    }

    void setMarker(std::optional<int> level, bool canDrag)
    {
        if (std::exchange(canDrag_, canDrag) != canDrag)
            setCursor(canDrag ? Qt::SplitHCursor : Qt::ArrowCursor);
        if (std::exchange(marker_, level) != level)
            update();
    }

protected:
    void mousePressEvent(QMouseEvent* event) override
    {
        tuner_.setDragging(true);
        mouseMoveEvent(event);
    }

    void mouseMoveEvent(QMouseEvent* event) override
    {
        if (!canDrag_)
            return;
        const int level = clampToByte(static_cast<int>(event->position().x() * levelCount / width()));
        setMarker(level, true);
        onDrag_(level);
    }

    void mouseReleaseEvent(QMouseEvent* /*event*/) override { tuner_.setDragging(false); }

    void paintEvent(QPaintEvent* /*event*/) override
    {
        QPainter painter(this);
        painter.fillRect(rect(), colours::stage);
        // Black and white often dwarf the rest, so the scale is the tallest between them, under a root.
        const double tallest = std::max<double>(*std::max_element(counts_.begin() + 1, counts_.end() - 1),
                                                std::ranges::max(counts_) / 50.0 + 1);
        const double bar = 1.0 * width() / levelCount;
        for (int level = 0; level < levelCount; ++level) {
            const double top = std::min(1.0, 0.95 * std::sqrt(counts_[level] / tallest)) * height();
            painter.fillRect(QRectF(level * bar, height() - top, std::max(bar, 1.0), top),
                             marker_ && level > *marker_ ? colours::text : colours::faint);
        }
        if (!marker_)
            return;
        const double x = (*marker_ + 1) * bar;
        painter.fillRect(QRectF(x - 1, 0, 2, height()), colours::accent);
        const QString text = QString::number(*marker_);
        const int room = fontMetrics().horizontalAdvance(text) + 8;
        const QRectF flag(x + room > width() ? x - room : x, 0, room, fontMetrics().height());
        painter.fillRect(flag, colours::accent);
        painter.setPen(colours::stage);
        painter.drawText(flag, Qt::AlignCenter, text);
    }

private:
    Tuner& tuner_;
    std::function<void(int)> onDrag_;
    LevelCounts counts_{};
    std::optional<int> marker_;
    bool canDrag_ = false;
};

HistogramPanel::HistogramPanel(Studio& studio, QWidget& window)
    : studio_(studio),
      toggle_(makeToggle(window, "histogram", "Show the histogram", Qt::Key_G,
                         [this](bool on) {
                             openedItself_ = false;
                             studio_.state().layout.showsPanel = studio_.state().layout.showsPanel || on;
                         })),
      choice_(makeList("histogramView", "The histogram's view", 11)),
      plot_(new HistogramPlot(
          studio.tuner(),
          [this](int level) {
              if (level_ == nullptr)
                  return;
              // Dragging a level that is being chosen automatically takes it back.
              Assignments edit{{level_, 1.0 * level}};
              if (const Condition condition = level_->appliesWhen;
                  !studio_.pipeline().settings().applies(*level_))
                  edit.push_back({condition.param, parseValue(*condition.param, condition.values.front())});
              studio_.tuner().edit(edit);
          })),
      figures_(makeLabel({}, "histogramFigures"))
{
    auto* grid = new QGridLayout(this);
    grid->setContentsMargins(0, 4, 0, 0);
    grid->setSpacing(4);
    grid->addWidget(makeLabel("Histogram", "heading"), 0, 0);
    grid->addWidget(choice_, 0, 1);
    grid->addWidget(plot_, 1, 0, 1, 2);
    grid->addWidget(figures_, 2, 0, 1, 2);
    connect(choice_, &QComboBox::activated, this, [this](int index) { chosen_ = listed_.at(index); });
}

// It opens for a threshold, on the view that is thresholded.
void HistogramPanel::followLevel(const View* levelView)
{
    if (levelView == levelView_)
        return;
    if (levelView_ == nullptr && !toggle_->isChecked())
        toggle_->setChecked(openedItself_ = true);
    else if (levelView == nullptr && std::exchange(openedItself_, false))
        toggle_->setChecked(false);
    chosen_ = levelView_ = levelView;
}

void HistogramPanel::refresh(const Views& views, const Settings& settings)
{
    level_ = nullptr;
    for (const Filter* filter : stagesOf(settings, views)) {
        for (const Param* param : filter->params) {
            if (param->levelOf != nullptr)
                level_ = param;
        }
    }
    followLevel(level_ != nullptr ? level_->levelOf(settings) : nullptr);
    Views listed = views;
    if (levelView_ != nullptr)
        addMissing(listed, {levelView_});
    if (listed != listed_) {
        listed_ = std::move(listed);
        choice_->clear();
        for (const View* view : listed_)
            choice_->addItem(qt(view->title));
    }
    if (chosen_ == nullptr || !contains(listed_, *chosen_))
        chosen_ = levelView_ != nullptr ? levelView_ : listed_.back();
    if (const auto index = static_cast<int>(std::ranges::find(listed_, chosen_) - listed_.begin());
        index != choice_->currentIndex())
        choice_->setCurrentIndex(index);
    setVisible(toggle_->isChecked());
    studio_.pipeline().wish([this](Wishes& wishes) { wishes.histogramOf = isVisible() ? chosen_ : nullptr; });
}

void HistogramPanel::showResult(const Result& result)
{
    const Report& report = result.output.report;
    if (!report.histogram || !isVisible())
        return;
    const Histogram& histogram = *report.histogram;
    plot_->setCounts(histogram.counts);
    figures_->setText(QString("min %1 · max %2 · mean %3")
                          .arg(histogram.min)
                          .arg(histogram.max)
                          .arg(histogram.mean, 0, 'f', 1));
    if (level_ == nullptr || histogram.view != levelView_) {
        plot_->setMarker(std::nullopt, false);
        return;
    }
    const auto chosen = std::ranges::find(report.readouts, level_, &Readout::param);
    plot_->setMarker(chosen != report.readouts.end() ? qRound(chosen->value)
                                                     : studio_.pipeline().settings().whole(*level_),
                     true);
}

} // namespace kernelcam
