#include "table/table_model.h"
#include "look/widgets.h"

namespace kernelcam {

void TableModel::setFrames(std::vector<FrameTable> frames, bool isWhole)
{
    const TableColumns columns = frames.empty() ? TableColumns() : frames.front().table->columns;
    std::vector<Row> rows;
    for (const FrameTable& frame : frames) {
        for (std::size_t place = 0;
             place < frame.table->rowCount() && frame.table->columns.size() == columns.size(); ++place)
            rows.push_back({&frame, place});
    }
    const int before = rowCount({});
    const auto after = static_cast<int>(rows.size());
    const bool isReset = isWhole || leading_ > 0 || columns.data() != columns_.data();
    if (isReset)
        beginResetModel();
    else if (after > before)
        beginInsertRows({}, before, after - 1);
    else if (after < before)
        beginRemoveRows({}, after, before - 1);
    frames_ = std::move(frames);
    columns_ = columns;
    leading_ = isWhole ? 2 : 0;
    order(rows);
    rows_ = std::move(rows);
    if (isReset)
        endResetModel();
    else if (after > before)
        endInsertRows();
    else if (after < before)
        endRemoveRows();
    if (after > 0)
        Q_EMIT dataChanged(index(0, 0), index(after - 1, columnCount({}) - 1));
}

double TableModel::valueAt(Row row, int column) const
{
    return column >= leading_ ? row.frame->table->at(row.place, column - leading_)
           : column == 0      ? static_cast<double>(row.frame->frame)
                              : row.frame->time;
}

void TableModel::order(std::vector<Row>& rows) const
{
    if (sortedBy_ < 0 || sortedBy_ >= columnCount({}))
        return;
    const bool isText = sortedBy_ >= leading_ && columns_[sortedBy_ - leading_]->isText;
    const auto keyOf = [&](Row row) {
        const double value = valueAt(row, sortedBy_);
        return std::tuple(
            isText ? std::string_view(row.frame->table->words.at(static_cast<std::size_t>(value))) : "",
            value, row.frame, row.place);
    };
    std::ranges::sort(rows, [&](Row one, Row other) {
        return isDescending_ ? keyOf(other) < keyOf(one) : keyOf(one) < keyOf(other);
    });
}

void TableModel::sort(int column, Qt::SortOrder order)
{
    sortedBy_ = column;
    isDescending_ = order == Qt::DescendingOrder;
    beginResetModel();
    this->order(rows_);
    endResetModel();
}

QVariant TableModel::data(const QModelIndex& index, int role) const
{
    if (role == Qt::TextAlignmentRole)
        return QVariant::fromValue(Qt::AlignRight | Qt::AlignVCenter);
    if (role != Qt::DisplayRole)
        return {};
    const Row row = rows_.at(index.row());
    const double value = valueAt(row, index.column());
    if (index.column() < leading_)
        return QString::number(value, 'f', 3 * index.column());
    const TableColumn& column = *columns_[index.column() - leading_];
    if (column.isText)
        return qt(row.frame->table->words.at(static_cast<std::size_t>(value)));
    // More decimals would only flicker. Copies and files have them all.
    return QString::number(
        value, 'f',
        std::min(column.decimals, std::abs(value) < 1                                        ? 3
                                  : std::abs(value) < 10 || !row.frame->table->has(idColumn) ? 2
                                                                                             : 1));
}

QVariant TableModel::headerData(int section, Qt::Orientation orientation, int role) const
{
    if (orientation != Qt::Horizontal || role != Qt::DisplayRole)
        return {};
    return section >= leading_ ? qt(columns_[section - leading_]->name) : section == 0 ? "frame" : "time";
}

} // namespace kernelcam
