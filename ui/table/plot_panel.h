#pragma once

#include "writers/table_text.h"

#include <QWidget>

class QLabel;

namespace kernelcam {

class List;
class Plot;

// Plots any column of a table against time or another column, and gives the numbers of a fitted curve.
class PlotPanel final : public QWidget {
public:
    PlotPanel();

    // `chosen` is the first cell of the row to follow. Without it, a table of blobs gives each frame's
    // largest.
    void setFrames(std::vector<FrameTable> frames, std::optional<double> chosen);
    void forgetPart();

private:
    void listColumns(TableColumns columns);
    void refresh();

    List* down_;
    List* across_;
    List* curve_;
    Plot* plot_;
    QLabel* fitted_;
    std::vector<FrameTable> frames_;
    std::optional<double> chosen_;
    TableColumns columns_;
};

} // namespace kernelcam
