#pragma once

#include "stage/banner.h"
#include "studio/player.h"
#include "studio/stage_model.h"

namespace kernelcam {

// Lies over the pictures while the source is opening, lost or broken, and says which. It also dims the stage,
// whose pictures are then old.
class SourceBanner final : public Banner {
public:
    SourceBanner(Player& player, StageModel& stage, QWidget& pictures);

private:
    void refresh();

    Player& player_;
    StageModel& stage_;
    QTimer openingDelay_; // A source that opens quickly gets no banner.
    bool wasOpening_ = false;
};

} // namespace kernelcam
