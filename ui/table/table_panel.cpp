#include "table/table_panel.h"

#include "chain/dependencies.h"
#include "look/widgets.h"
#include "painter/readouts.h"
#include "record/output_names.h"
#include "table/plot_panel.h"
#include "table/table_model.h"
#include "writers/table_text.h"

#include <QBoxLayout>
#include <QClipboard>
#include <QFileDialog>
#include <QGuiApplication>
#include <QHeaderView>
#include <QPushButton>
#include <QStandardPaths>
#include <QTableView>

namespace kernelcam {
namespace {

// Spreadsheets read numbers as the user's locale writes them.
std::string wholeTable(TableFormat format, const std::vector<FrameTable>& frames)
{
    const bool hasDecimalComma = QLocale().decimalPoint() == ",";
    const TableColumns columns = frames.front().table->columns;
    std::string text = formatHeader(format, columns, hasDecimalComma);
    for (const FrameTable& frame : frames)
        text += formatRows(format, columns, frame, hasDecimalComma);
    return text;
}

// What a step says of itself, such as its count or its mean, heads its table.
QString headlineOf(const StepReport& report)
{
    return report.readings.empty() ? QString("%1 rows").arg(report.table->rowCount())
                                   : wordsFor(report.readings).join(" · ");
}

} // namespace

TablePanel::TablePanel(Studio& studio, ViewGrid& grid)
    : studio_(studio), grid_(grid), model_(new TableModel(this)), rows_(new QTableView),
      choice_(makeList("tableStep", "Whose table", 8)), summary_(makeLabel({}, "tableSummary")),
      analyse_(makePushButton("analyse", "Analyse",
                              [this] {
                                  FileAnalysis& analysis = studio_.analysis();
                                  if (analysis.isRunning() || isWhole())
                                      analysis.cancel();
                                  else if (std::optional<WholeRun> run = studio_.wholeRun())
                                      analysis.start(*std::move(run), chosen_);
                              })),
      showRows_(makePushButton("showRows", "Rows", [this] { hasChosenRows_ = true; })),
      showPlot_(makePushButton("showPlot", "Plot", [this] { showPlot(); })), body_(new QWidget),
      plot_(new PlotPanel), plotter_(std::chrono::milliseconds(150), [this] { showPlot(); })
{
    setObjectName("tablePanel");
    rows_->setObjectName("tableRows");
    rows_->setAccessibleName("Table");
    rows_->setModel(model_);
    rows_->setFrameShape(QFrame::NoFrame);
    rows_->setShowGrid(false);
    rows_->setTabKeyNavigation(false);
    rows_->setSelectionBehavior(QAbstractItemView::SelectRows);
    rows_->setSelectionMode(QAbstractItemView::SingleSelection);
    rows_->verticalHeader()->hide();
    rows_->verticalHeader()->setMinimumSectionSize(1);
    rows_->verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 5);
    rows_->horizontalHeader()->setDefaultSectionSize(fontMetrics().horizontalAdvance("circularity") + 8);
    rows_->horizontalHeader()->setSortIndicator(-1, Qt::AscendingOrder);
    rows_->setSortingEnabled(true);
    rows_->horizontalHeader()->setDefaultAlignment(Qt::AlignRight | Qt::AlignVCenter);
    rows_->horizontalHeader()->setHighlightSections(false);
    connect(rows_->selectionModel(), &QItemSelectionModel::selectionChanged, this,
            &TablePanel::noteSelection);

    auto* sides = new QHBoxLayout(body_);
    sides->setContentsMargins(0, 0, 0, 0);
    sides->setSpacing(12);
    sides->addWidget(rows_, 3);
    sides->addWidget(plot_, 2);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(10, 4, 10, 4);
    column->setSpacing(4);
    column->addWidget(makeHeading());
    column->addWidget(body_);
    arrange();

    connect(choice_, &QComboBox::activated, this, [this](int index) { choose(tables_.at(index)); });
    connect(&studio.arrangement(), &Arrangement::changed, this, &TablePanel::listTables);
    connect(&studio.analysis(), &FileAnalysis::changed, this, &TablePanel::followAnalysis);
    connect(&studio.player(), &Player::opened, this, [this] { recent_.clear(); });
    follow(studio.player(), &Player::statusChanged, *this,
           [this] { analyse_->setVisible(studio_.wholeRun().has_value()); });
    follow(studio.editor(), &ChainEditor::changed, *this, [this] { listTables(); });
}

QWidget* TablePanel::makeHeading()
{
    analyse_->setToolTip("Runs the chain over every frame of the file, and lists all their rows.");
    showRows_->setToolTip("Shows or hides the table's rows.");
    showPlot_->setToolTip("Plots any column against time or another, and fits a curve.");
    for (QPushButton* toggle : {showRows_, showPlot_}) {
        toggle->setCheckable(true);
        connect(toggle, &QPushButton::toggled, this, &TablePanel::arrange);
    }
    QPushButton* copy = makePushButton("copyTable", "Copy", [this] { this->copy(); });
    copy->setToolTip("Copies these rows, to paste into a spreadsheet.");
    QPushButton* save = makePushButton("saveTable", "Save…", [this] { this->save(); });
    save->setToolTip("Saves these rows.");
    save->setAccessibleName("Save the table");
    copy->setAccessibleName("Copy the table");
    Recordings& recordings = studio_.recordings();
    QPushButton* log = makePushButton(
        "logTable", "Log", [this] { studio_.recordings().toggleLog(chosen_, studio_.wholeRun()); });
    log->setToolTip("Writes the rows of every frame to a CSV file, in the folder for recordings.");
    log->setCheckable(true);
    follow(recordings, &Recordings::changed, *log, [&recordings, log] {
        log->setChecked(recordings.isLogging());
        log->setText(log->isChecked() ? "Stop log" : "Log");
    });
    auto* heading = new QWidget;
    auto* row = new QHBoxLayout(heading);
    row->setContentsMargins(0, 0, 0, 0);
    summary_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    row->addWidget(choice_);
    row->addWidget(summary_, 1);
    for (QPushButton* button : {showRows_, showPlot_, analyse_, copy, save, log})
        row->addWidget(button);
    return heading;
}

void TablePanel::fitWindow(int height)
{
    constexpr int lowestWithRows = 820;
    if (!hasChosenRows_)
        showRows_->setChecked(height >= lowestWithRows || isWhole());
    body_->setFixedHeight(std::clamp(height / 5, 130, 380));
}

void TablePanel::arrange()
{
    rows_->setVisible(showRows_->isChecked());
    plot_->setVisible(showPlot_->isChecked());
    body_->setVisible(showRows_->isChecked() || showPlot_->isChecked());
}

void TablePanel::listTables()
{
    // A step that only serves later ones has a table that nobody has asked to see.
    const Chain& chain = studio_.editor().chain();
    const Views views = studio_.arrangement().tiles();
    Views tables = tablesBehind(chain, studio_.arrangement().visible());
    std::erase_if(tables, [&](const std::string& table) {
        return std::ranges::none_of(
            views, [&](const std::string& view) { return chain.view(view).step == chain.view(table).step; });
    });
    const Views before = std::exchange(tables_, tables);
    if (tables_ == before)
        return;
    choice_->clear();
    for (const std::string& table : tables_)
        choice_->addItem(qt(chain.view(table).step->title()));
    choice_->setVisible(tables_.size() > 1);
    choose(tables_.empty()                                                 ? ""
           : contains(tables_, chosen_) && tables_.size() <= before.size() ? chosen_
                                                                           : tables_.back());
}

void TablePanel::choose(const std::string& table)
{
    choice_->setCurrentIndex(static_cast<int>(std::ranges::find(tables_, table) - tables_.begin()));
    if (std::exchange(chosen_, table) == table)
        return;
    recent_.clear();
    chosenRow_.reset();
    studio_.analysis().cancel();
    studio_.stage().change([](StageState& state) { state.chosenRow.reset(); });
    showResult(grid_.shown().result);
}

void TablePanel::showResult(const SharedResult& result)
{
    if (isWhole())
        return;
    const StepReport* report = result ? result->output.reportOf(step()) : nullptr;
    if (report == nullptr || !report->table) {
        if (!std::exchange(recent_, {}).empty())
            showRows();
        return;
    }
    // A time that is no later than others replaces them, as after a seek or on a frozen frame.
    const FrameTable now = FrameTable::of(*result, step());
    while (!recent_.empty() && recent_.back().time >= now.time)
        recent_.pop_back();
    recent_.push_back(now);
    constexpr double longestSeconds = 60;
    constexpr std::size_t mostValues = 1 << 20;
    while (recent_.size() > 1 && (recent_.front().time < now.time - longestSeconds ||
                                  recent_.size() * now.table->values.size() > mostValues))
        recent_.pop_front();
    summary_->setText(headlineOf(*report));
    showRows();
}

void TablePanel::showRows()
{
    isRefreshing_ = true;
    model_->setFrames(isWhole() ? studio_.analysis().frames()
                                : std::vector(recent_.end() - (recent_.empty() ? 0 : 1), recent_.end()),
                      isWhole());
    rows_->clearSelection();
    for (int row = 0; chosenRow_ && !isWhole() && row < model_->rowCount({}); ++row) {
        if (const auto [frame, place] = model_->rowAt(row); frame->table->at(place, 0) == chosenRow_)
            rows_->selectionModel()->select(model_->index(row, 0),
                                            QItemSelectionModel::Select | QItemSelectionModel::Rows);
    }
    isRefreshing_ = false;
    plotter_.notify();
}

void TablePanel::showPlot()
{
    if (!showPlot_->isChecked())
        return;
    plot_->setFrames(isWhole() ? studio_.analysis().frames() : std::vector(recent_.begin(), recent_.end()),
                     chosenRow_);
}

void TablePanel::followAnalysis()
{
    const FileAnalysis& analysis = studio_.analysis();
    analyse_->setText(analysis.isRunning() ? QString("Cancel, at %1%").arg(qRound(100 * analysis.progress()))
                      : isWhole()          ? "This frame"
                                           : "Analyse");
    if (analysis.isRunning())
        return;
    plot_->forgetPart();
    fitWindow(window()->height());
    showRows();
    if (isWhole())
        summary_->setText(
            QString("%1 rows in %2 frames").arg(model_->rowCount({})).arg(analysis.frames().size()));
    else
        showResult(grid_.shown().result);
}

void TablePanel::noteSelection()
{
    if (isRefreshing_)
        return;
    chosenRow_.reset();
    std::optional<ChosenRow> marked;
    if (const QModelIndexList selected = rows_->selectionModel()->selectedRows(); !selected.empty()) {
        const auto [frame, place] = model_->rowAt(selected.front().row());
        const Table& table = *frame->table;
        if (table.has(idColumn) || table.columns.front()->isText)
            chosenRow_ = table.at(place, 0);
        if (table.has(idColumn) && !isWhole())
            marked = {step(), table.at(place, idColumn)};
        if (isWhole()) {
            studio_.player().setPaused(true);
            studio_.player().seek(frame->position);
        }
    }
    studio_.stage().change([&](StageState& state) { state.chosenRow = marked; });
    plotter_.notify();
}

void TablePanel::copy()
{
    if (model_->frames().empty())
        return;
    QGuiApplication::clipboard()->setText(qt(wholeTable(TableFormat::Tabs, model_->frames())));
    studio_.notices().tell({"Copied the table. Paste it into a spreadsheet."});
}

void TablePanel::save()
{
    if (model_->frames().empty())
        return;
    const QString suggested =
        QStandardPaths::writableLocation(QStandardPaths::DocumentsLocation) + '/' + qt(step()) + ".csv";
    auto* dialog = new QFileDialog(window(), "Save the table", suggested, "Tables (*.csv *.jsonl)");
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setAcceptMode(QFileDialog::AcceptSave);
    dialog->setDefaultSuffix("csv");
    // The picture runs on behind the dialog, and the rows that are saved are those that were asked for.
    connect(dialog, &QFileDialog::fileSelected, this, [this, frames = model_->frames()](const QString& name) {
        studio_.notices().attempt([&] {
            const Path path = name.toStdString();
            const bool isCsv = outputFormatOf(RecordingOptions{.path = path, .kind = RecordingKind::Rows}) ==
                               OutputFormat::Csv;
            writeFile(path, wholeTable(isCsv ? TableFormat::Csv : TableFormat::JsonLines, frames),
                      IfExists::Replace);
            studio_.notices().tell({"Saved the table.", false, path});
        });
    });
    dialog->open();
}

} // namespace kernelcam
