#pragma once

#include "common/notices.h"
#include "document/arrangement.h"
#include "document/chain_editor.h"
#include "stage/view_grid.h"
#include "studio/recordings.h"
#include "studio/stage_model.h"
#include "studio/studio.h"

class QLabel;
class QPushButton;
class QTableView;

namespace kernelcam {

class List;
class PlotPanel;
class TableModel;

// Shows the rows of a table behind the views, for the frame on the screen or for a whole file, with the ways
// to plot, copy, save or log them.
class TablePanel final : public QWidget {
public:
    TablePanel(Studio& studio, ViewGrid& grid);

    // The panel is wanted only while some step that has a tile makes a table.
    bool hasTable() const { return !tables_.empty(); }

    void showResult(const SharedResult& result);

    // In a low window the rows start folded, so that the pictures get the room.
    void fitWindow(int height);

private:
    QWidget* makeHeading();
    std::string step() const { return chosen_.substr(0, chosen_.find('.')); }
    bool isWhole() const { return !studio_.analysis().frames().empty(); }
    void arrange();
    void listTables();
    void choose(const std::string& table);
    void showRows();
    void showPlot();
    void followAnalysis();
    void noteSelection();
    void copy();
    void save();

    Studio& studio_;
    ViewGrid& grid_;
    TableModel* model_;
    QTableView* rows_;
    List* choice_;
    QLabel* summary_;
    QPushButton* analyse_;
    QPushButton* showRows_;
    QPushButton* showPlot_;
    QWidget* body_;
    PlotPanel* plot_;
    Notifier plotter_; // A fit need not keep up with the camera.
    Views tables_;
    std::string chosen_;
    std::deque<FrameTable> recent_;   // The last of these is on the screen.
    std::optional<double> chosenRow_; // This is the row's first cell, such as a blob's id.
    bool isRefreshing_ = false;
    bool hasChosenRows_ = false; // The user has folded or unfolded the rows.
};

} // namespace kernelcam
