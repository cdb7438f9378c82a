#include "panel/histogram_panel.h"

#include "chain/dependencies.h"
#include "look/widgets.h"
#include "menus/actions.h"

#include <QAction>
#include <QComboBox>
#include <QGridLayout>
#include <QMouseEvent>
#include <QPainter>

namespace kernelcam {

class HistogramPlot final : public QWidget {
public:
    HistogramPlot(ChainEditor& editor, std::function<void(int)> onDrag)
        : editor_(editor), onDrag_(std::move(onDrag))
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
        editor_.setDragging(true);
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

    void mouseReleaseEvent(QMouseEvent* /*event*/) override { editor_.setDragging(false); }

    void paintEvent(QPaintEvent* /*event*/) override
    {
        QPainter painter(this);
        painter.fillRect(rect(), colours::stage);
        // Black and white often dwarf the rest, so the scale is set by the tallest bar between them. Heights
        // are square roots.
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
    ChainEditor& editor_;
    std::function<void(int)> onDrag_;
    LevelCounts counts_{};
    std::optional<int> marker_;
    bool canDrag_ = false;
};

HistogramPanel::HistogramPanel(Studio& studio, QWidget& window)
    : studio_(studio), toggle_(makeToggle(window, Action::Histogram,
                                          [this](bool on) {
                                              openedItself_ = false;
                                              studio_.store().change(
                                                  [on](SavedState& state) { state.layout.showsPanel |= on; });
                                              setVisible(on);
                                          })),
      choice_(makeList("histogramView", "The histogram's view", 11)),
      plot_(new HistogramPlot(studio.editor(), [this](int level) { dragLevel(level); })),
      figures_(makeLabel({}, "histogramFigures"))
{
    auto* grid = new QGridLayout(this);
    grid->setContentsMargins(0, 4, 0, 0);
    grid->setSpacing(4);
    grid->addWidget(makeLabel("Histogram", "heading"), 0, 0);
    grid->addWidget(choice_, 0, 1);
    grid->addWidget(plot_, 1, 0, 1, 2);
    grid->addWidget(figures_, 2, 0, 1, 2);
    connect(choice_, &QComboBox::activated, this, [this](int index) {
        chosen_ = listed_.at(index);
        askForCounts();
    });
    hide();
    connect(&studio.arrangement(), &Arrangement::changed, this, &HistogramPanel::refresh);
    connect(&studio.editor(), &ChainEditor::changed, this, &HistogramPanel::refresh);
}

// Dragging a level that is being chosen automatically makes it manual again.
void HistogramPanel::dragLevel(int level)
{
    if (levelKey_.empty())
        return;
    const auto& [key, step, param] = studio_.editor().chain().control(levelKey_);
    std::vector<Edit::Setting> settings{{key, std::to_string(level)}};
    if (!step->settings.applies(*param))
        settings.push_back(
            {step->keyOf(*param->appliesWhen.param), std::string(param->appliesWhen.values.front())});
    studio_.editor().set(settings);
}

// It opens for a threshold, on the view that is thresholded.
void HistogramPanel::followLevel(const std::string& levelView)
{
    if (levelView == levelView_)
        return;
    if (levelView_.empty() && !toggle_->isChecked())
        toggle_->setChecked(openedItself_ = true);
    else if (levelView.empty() && std::exchange(openedItself_, false))
        toggle_->setChecked(false);
    chosen_ = levelView_ = levelView;
}

void HistogramPanel::refresh()
{
    auto [chain, listed] = studio_.onScreen();
    std::string levelView;
    levelKey_.clear();
    for (const auto& [step, pass] : passesBehind(chain, listed)) {
        if (const auto level = std::ranges::find_if(pass->params, &Param::isLevel);
            level != pass->params.end()) {
            levelKey_ = step->keyOf(**level);
            levelView = step->mainInput();
        }
    }
    followLevel(levelView);

    if (!levelView_.empty())
        addMissing(listed, {levelView_});
    if (listed != listed_) {
        listed_ = std::move(listed);
        choice_->clear();
        for (const std::string& view : listed_)
            choice_->addItem(qt(chain.view(view).title()));
    }
    if (!contains(listed_, chosen_))
        chosen_ = levelView_.empty() ? listed_.back() : levelView_;
    choice_->setCurrentIndex(static_cast<int>(std::ranges::find(listed_, chosen_) - listed_.begin()));
    setVisible(toggle_->isChecked());
    askForCounts();
}

void HistogramPanel::askForCounts()
{
    studio_.inspection().change(
        [this](Inspection::State& state) { state.histogramOf = isVisible() ? chosen_ : ""; });
}

void HistogramPanel::showResult(const Result& result)
{
    if (!result.output.histogram || !isVisible())
        return;
    const Histogram& histogram = *result.output.histogram;
    plot_->setCounts(histogram.counts);
    figures_->setText(QString("min %1 · max %2 · mean %3")
                          .arg(histogram.min)
                          .arg(histogram.max)
                          .arg(histogram.mean, 0, 'f', 1));
    if (levelKey_.empty() || result.histogramOf != levelView_) {
        plot_->setMarker(std::nullopt, false);
        return;
    }

    const Control& control = studio_.editor().chain().control(levelKey_);
    int level = control.step->settings.whole(*control.param);
    if (const StepReport* report = result.output.reportOf(control.step->name)) {
        for (const Reading& reading : report->readings)
            level = reading.quantity->chooses == control.param ? qRound(reading.value) : level;
    }
    plot_->setMarker(level, true);
}

} // namespace kernelcam
