#pragma once

#include "common/notices.h"
#include "document/arrangement.h"
#include "document/chain_editor.h"
#include "stage/view_grid.h"
#include "studio/recordings.h"
#include "studio/stage_model.h"

class QLabel;
class QTableView;

namespace kernelcam {

class List;
class TableModel;
class TrendGraph;

// Shows the rows of a table behind the views, with a graph over time, and the ways to copy, save or log them.
class TablePanel final : public QWidget {
public:
    TablePanel(ChainEditor& editor, Arrangement& arrangement, StageModel& stage, Recordings& recordings,
               Notices& notices, ViewGrid& grid);

    // The panel is wanted only while some step that has a tile makes a table.
    bool hasTable() const { return !tables_.empty(); }
    void showResult(const SharedResult& result);

private:
    QWidget* makeSide();
    std::string step() const { return chosen_.substr(0, chosen_.find('.')); }
    void listTables();
    void choose(const std::string& table);
    void showRows();
    void noteSelection();
    void copy();
    void save();

    ChainEditor& editor_;
    Arrangement& arrangement_;
    StageModel& stage_;
    Recordings& recordings_;
    Notices& notices_;
    ViewGrid& grid_;
    TableModel* model_;
    QTableView* rows_;
    List* choice_;
    QLabel* summary_;
    TrendGraph* graph_;
    Notifier refresher_; // Numbers that changed at the camera's rate could not be read.
    Views tables_;
    std::string chosen_;
    SharedResult latest_; // It has the chosen table, or is null.
    std::optional<double> chosenId_;
    bool isRefreshing_ = false;
};

} // namespace kernelcam
