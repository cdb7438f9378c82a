#pragma once

#include "writers/table_text.h"

#include <QAbstractTableModel>

namespace kernelcam {

// Shows one frame's rows in a Qt view, or those of many frames with their numbers and times. Newer rows
// replace the cells in place, so the view keeps its scroll position.
class TableModel final : public QAbstractTableModel {
public:
    using QAbstractTableModel::QAbstractTableModel;

    struct Row {
        const FrameTable* frame;
        std::size_t place;
    };

    void setFrames(std::vector<FrameTable> frames, bool isWhole);
    const std::vector<FrameTable>& frames() const { return frames_; }
    Row rowAt(int row) const { return rows_.at(row); }

    int rowCount(const QModelIndex& /*parent*/) const override { return static_cast<int>(rows_.size()); }
    int columnCount(const QModelIndex& /*parent*/) const override
    {
        return leading_ + static_cast<int>(columns_.size());
    }
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;
    void sort(int column, Qt::SortOrder order) override;

private:
    double valueAt(Row row, int column) const;
    void order(std::vector<Row>& rows) const;

    std::vector<FrameTable> frames_;
    std::vector<Row> rows_;
    TableColumns columns_;
    int leading_ = 0; // This many columns come before the table's own.
    int sortedBy_ = -1;
    bool isDescending_ = false;
};

} // namespace kernelcam
