#include "table/table_model.h"

#include "look/widgets.h"

namespace kernelcam {

void TableModel::setTable(std::shared_ptr<const Table> table)
{
    const int before = rowCount({});
    const auto after = static_cast<int>(table->rowCount());
    if (table->columns.data() != table_->columns.data() || table->columns.size() != table_->columns.size()) {
        beginResetModel();
        table_ = std::move(table);
        endResetModel();
    } else if (after > before) {
        beginInsertRows({}, before, after - 1);
        table_ = std::move(table);
        endInsertRows();
    } else if (after < before) {
        beginRemoveRows({}, after, before - 1);
        table_ = std::move(table);
        endRemoveRows();
    } else {
        table_ = std::move(table);
    }
    if (after > 0)
        Q_EMIT dataChanged(index(0, 0), index(after - 1, columnCount({}) - 1));
}

QVariant TableModel::data(const QModelIndex& index, int role) const
{
    if (role == Qt::TextAlignmentRole)
        return QVariant::fromValue(Qt::AlignRight | Qt::AlignVCenter);
    if (role != Qt::DisplayRole)
        return {};
    // More decimals would only flicker. Copies and files have them all.
    return QString::number(
        table_->at(index.row(), index.column()), 'f',
        std::min(table_->columns[index.column()]->decimals, table_->has(idColumn) ? 1 : 2));
}

QVariant TableModel::headerData(int section, Qt::Orientation orientation, int role) const
{
    return orientation == Qt::Horizontal && role == Qt::DisplayRole ? qt(table_->columns[section]->name)
                                                                    : QVariant();
}

} // namespace kernelcam
