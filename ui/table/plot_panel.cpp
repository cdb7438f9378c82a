#include "table/plot_panel.h"
#include "look/widgets.h"
#include "table/plot.h"

#include <QBoxLayout>
#include <QLabel>

namespace kernelcam {
namespace {

std::optional<std::size_t> rowToFollow(const Table& table, std::optional<double> chosen)
{
    std::optional<std::size_t> found;
    for (std::size_t row = 0; row < table.rowCount(); ++row) {
        const bool isBetter =
            !found || (table.has(idColumn) && table.pixelAreaAt(row) > table.pixelAreaAt(*found));
        if (chosen ? table.at(row, 0) == chosen : isBetter)
            found = row;
    }
    return found;
}

} // namespace

PlotPanel::PlotPanel()
    : down_(makeList("plotY", "What is plotted", 7)),
      across_(makeList("plotX", "What it is plotted against", 7)),
      curve_(makeList("plotFit", "The fitted curve", 7)), plot_(new Plot), fitted_(makeLabel({}, "fitted"))
{
    curve_->addItems({"No fit", "Line", "Parabola", "Sine"});
    fitted_->setWordWrap(true);
    fitted_->setTextInteractionFlags(Qt::TextSelectableByMouse);
    auto* choices = new QHBoxLayout;
    choices->addWidget(down_, 1);
    choices->addWidget(makeLabel("against", "muted"));
    choices->addWidget(across_, 1);
    choices->addWidget(curve_, 1);
    auto& column = static_cast<QVBoxLayout&>(makeColumn(*this));
    column.addLayout(choices);
    column.addWidget(plot_, 1);
    column.addWidget(fitted_);
    connect(across_, &QComboBox::activated, this, &PlotPanel::forgetPart);
    for (const List* list : {down_, across_, curve_})
        connect(list, &QComboBox::activated, this, &PlotPanel::refresh);
    plot_->onPartChosen = [this] { refresh(); };
}

void PlotPanel::forgetPart()
{
    plot_->clearPart();
}

void PlotPanel::listColumns(TableColumns columns)
{
    columns_ = columns;
    for (const auto& [list, first] : {std::pair{down_, "rows"}, {across_, "time"}}) {
        const QString before = list->currentText();
        list->clear();
        list->addItem(first, -1);
        for (int place = 0; place < std::ssize(columns); ++place) {
            if (!columns[place]->isText)
                list->addItem(qt(columns[place]->name), place);
        }
        list->setCurrentText(before);
    }
    // A table that has the same rows in every frame has nothing to count.
    for (const char* column : {"mean", "entered"}) {
        if (down_->currentIndex() == 0)
            down_->setCurrentText(column);
    }
}

void PlotPanel::setFrames(std::vector<FrameTable> frames, std::optional<double> chosen)
{
    frames_ = std::move(frames);
    chosen_ = chosen;
    if (!frames_.empty() && frames_.back().table->columns.data() != columns_.data())
        listColumns(frames_.back().table->columns);
    refresh();
}

void PlotPanel::refresh()
{
    const int down = down_->currentData().toInt();
    const int across = across_->currentData().toInt();
    std::vector<Sample> samples;
    for (const FrameTable& frame : frames_) {
        const Table& table = *frame.table;
        const std::optional<std::size_t> row = down < 0 && across < 0 ? 0 : rowToFollow(table, chosen_);
        if (row && table.columns.data() == columns_.data())
            samples.push_back({across < 0 ? frame.time : table.at(*row, across),
                               down < 0 ? static_cast<double>(table.rowCount()) : table.at(*row, down)});
    }
    plot_->setSamples(std::move(samples), down < 0, static_cast<Curve>(curve_->currentIndex()));
    const std::optional<CurveFit>& fit = plot_->fit();
    fitted_->setText(fit ? qt(fit->words()) : "There are too few points to fit.");
    fitted_->setVisible(curve_->currentIndex() > 0);
}

} // namespace kernelcam
