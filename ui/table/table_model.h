#pragma once

#include "core/table.h"

#include <QAbstractTableModel>
#include <memory>

namespace kernelcam {

// Shows a table in a Qt view. A newer table replaces the cells in place, so the view keeps its scroll
// position.
class TableModel final : public QAbstractTableModel {
public:
    using QAbstractTableModel::QAbstractTableModel;

    void setTable(std::shared_ptr<const Table> table);
    const Table& table() const { return *table_; }

    int rowCount(const QModelIndex& /*parent*/) const override
    {
        return static_cast<int>(table_->rowCount());
    }
    int columnCount(const QModelIndex& /*parent*/) const override
    {
        return static_cast<int>(table_->columns.size());
    }
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    std::shared_ptr<const Table> table_ = std::make_shared<Table>();
};

} // namespace kernelcam
