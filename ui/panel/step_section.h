#pragma once

#include "chain/dependencies.h"
#include "controls/param_rows.h"
#include "studio/studio.h"
#include <QFrame>

class QLabel;
class QMenu;
class QToolButton;

namespace kernelcam {

// Shows one step in the panel: its name, its time and its menu, and then its input and its other controls.
class StepSection final : public QFrame {
public:
    StepSection(Studio& studio, const Step& step);

    // A step needs a new section when its filter or its title changes, or its code declares other sliders.
    bool suits(const Step& step) const
    {
        return step.filter == &filter_ && step.params() == params_ && step.title() == title_;
    }

    // Shows those controls that would change the views on screen.
    void refresh(const StepControls& controls);
    void setFolded(bool isFolded);
    void showTime(const StatisticsSnapshot& statistics);

private:
    struct Row : ParamRow {
        const Param* param;
        bool isRelevant;
        QLabel* heading; // This is the heading of the row's group, if it is in one.
    };

    QLayout* makeHeader(const Step& step);
    void addRows(const Step& step);
    void showRows();
    void fillMenu(QMenu& menu);
    void noteLearntSetting(const Settings& before, const Settings& after);

    Studio& studio_;
    std::string name_;
    std::string title_;
    const Filter& filter_;
    std::vector<const Param*> params_;
    QLabel* time_;
    QLabel* note_;
    QToolButton* fold_;
    QToolButton* more_;
    QWidget* pick_ = nullptr;
    QWidget* relearn_ = nullptr;
    std::vector<Row> rows_;
    Settings shown_;
    bool isBypassed_ = false;
};

} // namespace kernelcam
