#pragma once

#include "studio/studio.h"
#include <QLabel>

namespace kernelcam {

// Tells the presenter what the hidden panels would: that a recording runs, or that something is held. It lies
// over the stage and is no part of it, so it is never recorded.
class PresentingMark final : public QLabel {
public:
    PresentingMark(Studio& studio, QWidget& stage);

    void refresh(bool panelsAreHidden, bool hasAudience);

private:
    Studio& studio_;
};

} // namespace kernelcam
