#pragma once

#include "stage/banner.h"

namespace kernelcam {

class Studio;

// Lies over the pictures while the source is opening, lost or broken, and says which. It also dims the stage,
// whose pictures are then old.
class SourceBanner final : public Banner {
public:
    SourceBanner(Studio& studio, QWidget& pictures);

private:
    void refresh();

    Studio& studio_;
    QTimer openingDelay_; // A source that opens quickly gets no banner.
    bool wasOpening_ = false;
};

} // namespace kernelcam
