#pragma once

#include "controls/control_rows.h"
#include "studio/chain_editor.h"

namespace kernelcam {

// The control for one parameter of a chain, made from its declaration.
struct ParamRow {
    QWidget* widget;
    std::function<void()> refresh; // Shows the value in the editor's chain, which must still have that key.
};

ParamRow makeParamRow(const Control& control, ChainEditor& editor);

} // namespace kernelcam
