#pragma once

#include "params/param.h"

#include <QWidget>

#include <functional>

class QGridLayout;
class QToolButton;

// Each row is one labelled control, for a filter's parameter or a camera's control.
namespace kernelcam {

struct RowCaption {
    QString name; // This is the object name of the row's main control.
    QString label;
    QString help{};
};

struct NumberRange {
    double min;
    double max;
    double initial;
    double step = 1; // This is the slider's step, if it is linear.
    int decimals = 0;
    NumberScale scale = NumberScale::Linear;
    QString unit{};
    QString leastMeans{}; // This word, such as "auto", is shown for the least value.
};

// Every value is a number: a switch's is 0 or 1, and a choice's is its key.
class ControlRow : public QWidget {
public:
    using OnEdit = std::function<void(double)>;

    // Does not call OnEdit, and leaves alone a control that is being dragged or typed in.
    virtual void showValue(double value) = 0;

    // This is called when a slider is taken hold of, and when it is let go.
    std::function<void(bool)> onDrag = [](bool) {};
};

// Lays out a row of another kind. Its label is in the first column of the grid, and the caller places the
// control.
QGridLayout* layOutRow(QWidget& row, QWidget& control, const RowCaption& caption);
// It keeps its place while it is hidden.
QToolButton* makeResetButton(QWidget& row, const RowCaption& caption, const std::function<void()>& reset);

ControlRow* makeNumberRow(const RowCaption& caption, const NumberRange& range,
                          const ControlRow::OnEdit& onEdit);
// Makes a row for a list that its owner fills.
QWidget* makeListRow(const RowCaption& caption, QWidget* list);

ControlRow* makeSwitchRow(const RowCaption& caption, const ControlRow::OnEdit& onEdit);
ControlRow* makeChoiceRow(const RowCaption& caption, const std::map<int, QString>& choices,
                          const ControlRow::OnEdit& onEdit);

} // namespace kernelcam
