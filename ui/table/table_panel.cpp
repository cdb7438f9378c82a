#include "table/table_panel.h"

#include "chain/dependencies.h"
#include "look/widgets.h"
#include "record/output_names.h"
#include "table/table_model.h"
#include "table/trend_graph.h"
#include "writers/table_text.h"

#include <QBoxLayout>
#include <QClipboard>
#include <QFileDialog>
#include <QGuiApplication>
#include <QHeaderView>
#include <QPushButton>
#include <QStandardPaths>
#include <QTableView>
#include <fmt/format.h>

namespace kernelcam {
namespace {

std::string wholeTable(TableFormat format, const Result& result, const std::string& step)
{
    const Table& table = *result.output.tableOf(step);
    return formatHeader(format, table.columns) + formatRows(format, table.columns, table, result.frame);
}

// What a step says of itself, such as its count or its mean, is what is worth a graph.
Reading headlineOf(const StepReport& report)
{
    static constexpr Quantity rows{"{:.0f} rows"};
    return report.readings.empty() ? Reading{&rows, static_cast<double>(report.table->rowCount())}
                                   : report.readings.front();
}

} // namespace

TablePanel::TablePanel(ChainEditor& editor, Arrangement& arrangement, StageModel& stage,
                       Recordings& recordings, Notices& notices, ViewGrid& grid)
    : editor_(editor), arrangement_(arrangement), stage_(stage), recordings_(recordings), notices_(notices),
      grid_(grid), model_(new TableModel(this)), rows_(new QTableView),
      choice_(makeList("tableStep", "Whose table", 8)), summary_(makeLabel({}, "tableSummary")),
      graph_(new TrendGraph), refresher_(std::chrono::milliseconds(150), [this] { showRows(); })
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
    rows_->horizontalHeader()->setSectionResizeMode(QHeaderView::Stretch);
    rows_->horizontalHeader()->setDefaultAlignment(Qt::AlignRight | Qt::AlignVCenter);
    rows_->horizontalHeader()->setHighlightSections(false);
    connect(rows_->selectionModel(), &QItemSelectionModel::selectionChanged, this,
            &TablePanel::noteSelection);

    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(10, 6, 10, 6);
    row->setSpacing(12);
    row->addWidget(rows_, 1);
    row->addWidget(makeSide());

    connect(choice_, &QComboBox::activated, this, [this](int index) { choose(tables_.at(index)); });
    connect(&arrangement, &Arrangement::changed, this, &TablePanel::listTables);
    follow(editor, &ChainEditor::changed, *this, [this] { listTables(); });
}

QWidget* TablePanel::makeSide()
{
    auto* heading = new QHBoxLayout;
    heading->addWidget(summary_, 1);
    heading->addWidget(choice_);

    QPushButton* copy = makePushButton("copyTable", "Copy", [this] { this->copy(); });
    copy->setToolTip("Copies this frame's rows, to paste into a spreadsheet.");
    QPushButton* save = makePushButton("saveTable", "Save…", [this] { this->save(); });
    save->setToolTip("Saves this frame's rows.");
    QPushButton* log = makePushButton("logTable", "Log", [this] { recordings_.toggleLog(chosen_); });
    log->setToolTip("Writes the rows of every frame to a CSV file, in the folder for recordings.");
    log->setCheckable(true);
    follow(recordings_, &Recordings::changed, *log, [this, log] {
        log->setChecked(recordings_.isLogging());
        log->setText(log->isChecked() ? "Stop log" : "Log");
    });
    auto* buttons = new QHBoxLayout;
    for (QPushButton* button : {copy, save, log})
        buttons->addWidget(button);

    auto* side = new QWidget;
    auto& column = static_cast<QVBoxLayout&>(makeColumn(*side));
    column.addLayout(heading);
    column.addWidget(graph_, 1);
    column.addLayout(buttons);
    side->setFixedWidth(fontMetrics().horizontalAdvance('x') * 37);
    return side;
}

void TablePanel::listTables()
{
    // A step that only serves later ones has a table that nobody has asked to see.
    const Chain& chain = editor_.chain();
    const Views views = arrangement_.tiles();
    Views tables = tablesBehind(chain, arrangement_.visible());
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
    graph_->clear();
    chosenId_.reset();
    stage_.change([](StageState& state) { state.chosenRow.reset(); });
    showResult(grid_.shown().result);
}

void TablePanel::showResult(const SharedResult& result)
{
    latest_ = result && result->output.tableOf(step()) != nullptr ? result : nullptr;
    if (latest_)
        graph_->add(latest_->frame.time, headlineOf(*latest_->output.reportOf(step())).value);
    if (hasTable())
        refresher_.notify();
}

void TablePanel::showRows()
{
    const StepReport* report = latest_ ? latest_->output.reportOf(step()) : nullptr;
    isRefreshing_ = true;
    model_->setTable(report != nullptr ? report->table : std::make_shared<Table>());
    rows_->clearSelection();
    const Table& table = model_->table();
    for (int row = 0; chosenId_ && table.has(idColumn) && row < model_->rowCount({}); ++row) {
        if (table.at(row, idColumn) == chosenId_)
            rows_->selectionModel()->select(model_->index(row, 0),
                                            QItemSelectionModel::Select | QItemSelectionModel::Rows);
    }
    isRefreshing_ = false;

    const Reading headline = report != nullptr ? headlineOf(*report) : Reading{};
    summary_->setText(
        report != nullptr ? qt(fmt::format(fmt::runtime(headline.quantity->wording), headline.value)) : "");
    graph_->update();
}

void TablePanel::noteSelection()
{
    if (isRefreshing_)
        return;
    const QModelIndexList selected = rows_->selectionModel()->selectedRows();
    chosenId_ = selected.empty() || !model_->table().has(idColumn)
                    ? std::nullopt
                    : std::optional(model_->table().at(selected.front().row(), idColumn));
    stage_.change([this](StageState& state) {
        state.chosenRow = chosenId_ ? std::optional(ChosenRow{step(), *chosenId_}) : std::nullopt;
    });
}

void TablePanel::copy()
{
    if (!latest_)
        return;
    QGuiApplication::clipboard()->setText(qt(wholeTable(TableFormat::Tabs, *latest_, step())));
    notices_.tell({"Copied the table. Paste it into a spreadsheet."});
}

void TablePanel::save()
{
    if (!latest_)
        return;
    const QString suggested =
        QStandardPaths::writableLocation(QStandardPaths::DocumentsLocation) + '/' + qt(step()) + ".csv";
    auto* dialog = new QFileDialog(window(), "Save the table", suggested, "Tables (*.csv *.jsonl)");
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setAcceptMode(QFileDialog::AcceptSave);
    dialog->setDefaultSuffix("csv");
    // The picture runs on behind the dialog, and the rows that are saved are those that were asked for.
    connect(dialog, &QFileDialog::fileSelected, this,
            [this, result = latest_, step = step()](const QString& name) {
                notices_.attempt([&] {
                    const Path path = name.toStdString();
                    const bool isCsv =
                        outputFormatOf(RecordingOptions{.path = path, .kind = RecordingKind::Rows}) ==
                        OutputFormat::Csv;
                    writeFile(path,
                              wholeTable(isCsv ? TableFormat::Csv : TableFormat::JsonLines, *result, step),
                              IfExists::Replace);
                    notices_.tell({"Saved the table.", false, path});
                });
            });
    dialog->open();
}

} // namespace kernelcam
