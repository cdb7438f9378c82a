#pragma once

#include "document/chain_editor.h"
#include "params/matrix.h"

#include <QWidget>

class QComboBox;
class QLabel;
class QTableWidget;

namespace kernelcam {

// Edits a matrix parameter as a grid of cells, with its gallery, its size, and pasting.
class MatrixEditor final : public QWidget {
public:
    MatrixEditor(const Control& control, ChainEditor& editor);

    void refresh();
    void paste();

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    void set(const std::string& text);
    void editCell(int row, int column);
    void resizeMatrix();
    void fitCells();

    const Param& param_;
    std::string key_;
    ChainEditor& editor_;
    Matrix matrix_;
    std::string shown_;
    QComboBox* gallery_;
    QComboBox* rows_;
    QComboBox* columns_;
    QTableWidget* table_;
    QLabel* sum_;
};

} // namespace kernelcam
