#include "controls/matrix_editor.h"

#include "base/text.h"
#include "look/widgets.h"

#include <QAction>
#include <QClipboard>
#include <QComboBox>
#include <QGuiApplication>
#include <QHBoxLayout>
#include <QHeaderView>
#include <QKeyEvent>
#include <QScrollBar>
#include <QTableWidget>

#include <numeric>

namespace kernelcam {
namespace {

// Typing a digit or a minus edits a cell, rather than working the window's keys.
class CellTable final : public QTableWidget {
protected:
    bool event(QEvent* event) override
    {
        if (event->type() != QEvent::ShortcutOverride)
            return QTableWidget::event(event);
        const QString text = static_cast<QKeyEvent*>(event)->text();
        event->setAccepted(!text.isEmpty() &&
                           (text[0].isDigit() || QStringLiteral("+-.,").contains(text[0])));
        return true;
    }
};

QComboBox* makeSideList(const char* name, const QString& accessibleName)
{
    QComboBox* list = makeList(name, accessibleName, 0);
    for (int side = 1; side <= maxMatrixSide; side += 2)
        list->addItem(QString::number(side));
    list->setToolTip(accessibleName);
    list->setFixedWidth(list->fontMetrics().horizontalAdvance("15") + 38);
    return list;
}

} // namespace

MatrixEditor::MatrixEditor(const Control& control, ChainEditor& editor)
    : param_(*control.param), key_(control.key), editor_(editor),
      gallery_(makeList("gallery", "Gallery of weights", 10)), rows_(makeSideList("rows", "Rows")),
      columns_(makeSideList("columns", "Columns")), table_(new CellTable), sum_(makeLabel({}, "muted"))
{
    for (const Example& example : param_.gallery)
        gallery_->addItem(qt(example.title));
    gallery_->setPlaceholderText("Your own");
    table_->setObjectName(qt(key_));
    table_->setAccessibleName(qt(param_.label));
    table_->setAccessibleDescription(qt(param_.help));
    table_->setToolTip(literalTip(qt(param_.help) + " (" + qt(key_) + ")"));
    table_->setTabKeyNavigation(false);
    table_->setSelectionMode(QAbstractItemView::NoSelection);
    table_->setEditTriggers(QAbstractItemView::DoubleClicked | QAbstractItemView::EditKeyPressed |
                            QAbstractItemView::AnyKeyPressed);
    table_->setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    table_->setFrameShape(QFrame::NoFrame);
    table_->setTextElideMode(Qt::ElideNone);
    table_->setWordWrap(false);
    for (QHeaderView* header : {table_->horizontalHeader(), table_->verticalHeader()}) {
        header->hide();
        header->setMinimumSectionSize(1);
    }
    QAction* pasting =
        makeAction(*this, "pasteHere", "Paste weights from MATLAB, NumPy or a spreadsheet (Ctrl+V)", {},
                   [this] { paste(); });
    auto* below = new QHBoxLayout;
    below->setSpacing(4);
    below->addWidget(rows_);
    below->addWidget(makeLabel("×", "muted"));
    below->addWidget(columns_);
    below->addWidget(sum_, 1);
    below->addWidget(makeButton(pasting, makeIcon(Icon::Paste)));
    sum_->setAlignment(Qt::AlignCenter);
    sum_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Fixed);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(0, 0, 0, 0);
    column->addWidget(gallery_);
    column->addWidget(table_);
    column->addLayout(below);

    connect(gallery_, &QComboBox::activated, this,
            [this](int index) { set(std::string(param_.gallery[index].text)); });
    connect(rows_, &QComboBox::activated, this, [this] { resizeMatrix(); });
    connect(columns_, &QComboBox::activated, this, [this] { resizeMatrix(); });
    connect(table_, &QTableWidget::cellChanged, this, [this](int row, int cell) { editCell(row, cell); });
}

void MatrixEditor::set(const std::string& text)
{
    editor_.set(key_, text);
    shown_.clear(); // This also puts back a cell that was refused.
    refresh();
}

void MatrixEditor::paste()
{
    set(QGuiApplication::clipboard()->text().toStdString());
}

void MatrixEditor::editCell(int row, int column)
{
    const std::string typed(trimmed(table_->item(row, column)->text().toStdString()));
    // All the weights have been pasted into one cell.
    if (typed.find_first_of("\t\n;[") != std::string::npos) {
        set(typed);
        return;
    }
    Matrix edited = matrix_;
    edited.cells.at(row * matrix_.columns + column) = typed.empty() ? "0" : typed;
    set(formatMatrix(edited));
}

// The matrix is resized about its centre, and new cells are zero.
void MatrixEditor::resizeMatrix()
{
    Matrix resized{2 * rows_->currentIndex() + 1, 2 * columns_->currentIndex() + 1};
    for (int i = 0; i < resized.rows * resized.columns; ++i) {
        const int row = i / resized.columns + (matrix_.rows - resized.rows) / 2;
        const int column = i % resized.columns + (matrix_.columns - resized.columns) / 2;
        const bool existed = row >= 0 && row < matrix_.rows && column >= 0 && column < matrix_.columns;
        resized.cells.push_back(existed ? matrix_.cells[row * matrix_.columns + column] : "0");
    }
    set(formatMatrix(resized));
}

void MatrixEditor::refresh()
{
    const std::string text = editor_.chain().text(key_);
    if (std::exchange(shown_, text) == text)
        return;
    matrix_ = parseMatrix(text);
    const std::vector<double> weights = matrix_.values();
    const auto [least, most] = std::ranges::minmax(weights);
    const QSignalBlocker quiet(table_);
    table_->setRowCount(matrix_.rows);
    table_->setColumnCount(matrix_.columns);
    for (int i = 0; i < std::ssize(weights); ++i) {
        const int row = i / matrix_.columns;
        const int column = i % matrix_.columns;
        if (table_->item(row, column) == nullptr)
            table_->setItem(row, column, new QTableWidgetItem);
        QTableWidgetItem& item = *table_->item(row, column);
        if (item.text() != qt(matrix_.cells[i]))
            item.setText(qt(matrix_.cells[i]));
        item.setTextAlignment(Qt::AlignCenter);
        item.setBackground(colourOfWeight(weights[i] / std::max({-least, most, 1e-30})));
    }
    const auto example = std::ranges::find(param_.gallery, text, &Example::text);
    gallery_->setCurrentIndex(
        example == param_.gallery.end() ? -1 : static_cast<int>(example - param_.gallery.begin()));
    rows_->setCurrentIndex(matrix_.rows / 2);
    columns_->setCurrentIndex(matrix_.columns / 2);
    sum_->setText(QString("sum %1").arg(
        std::round(std::accumulate(weights.begin(), weights.end(), 0.0) * 1e6) / 1e6, 0, 'g', 4));
    fitCells();
}

void MatrixEditor::resizeEvent(QResizeEvent* /*event*/)
{
    fitCells();
}

void MatrixEditor::fitCells()
{
    if (matrix_.cells.empty())
        return;
    const QFont cellFont = fontOfHeight(matrix_.columns > 7 ? 10 : QFontInfo(font()).pixelSize());
    int needed = 0;
    for (const std::string& cell : matrix_.cells)
        needed = std::max(needed, QFontMetrics(cellFont).horizontalAdvance(qt(cell)) + 8);
    const int cellWidth = std::max(needed, width() / matrix_.columns);
    const int cellHeight = QFontMetrics(cellFont).height() + (matrix_.rows > 5 ? 4 : 12);
    const bool scrolls = cellWidth * matrix_.columns > width();
    table_->setFont(cellFont);
    table_->horizontalHeader()->setDefaultSectionSize(cellWidth);
    table_->verticalHeader()->setDefaultSectionSize(cellHeight);
    table_->setHorizontalScrollBarPolicy(scrolls ? Qt::ScrollBarAlwaysOn : Qt::ScrollBarAlwaysOff);
    table_->setFixedHeight(cellHeight * matrix_.rows +
                           (scrolls ? table_->horizontalScrollBar()->sizeHint().height() : 0));
}

} // namespace kernelcam
