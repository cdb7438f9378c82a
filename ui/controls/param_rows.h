#pragma once

#include "controls/control_rows.h"
#include "document/code_session.h"
#include "studio/inspection.h"

class QPushButton;

namespace kernelcam {

// Holds the control for one parameter of a chain, which is made from that parameter's declaration.
struct ParamRow {
    QWidget* widget;
    std::function<void()> refresh; // Shows the value in the editor's chain, which must still have that key.
};

struct ParamModels {
    ChainEditor& editor;
    Inspection& inspection;
    CodeSession& code;
};

ParamRow makeParamRow(const Control& control, const ParamModels& models);

// While it is down, the mouse works on the pictures for `target`: see Inspection::State::sketched.
QPushButton* makeSketchButton(const QString& text, const std::string& target, Inspection& inspection,
                              bool isLine = false);

} // namespace kernelcam
