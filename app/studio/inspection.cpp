#include "studio/inspection.h"

namespace kernelcam {

void Inspection::change(const std::function<void(State&)>& edit)
{
    const State before = state_;
    edit(state_);
    if (state_ != before)
        Q_EMIT changed();
}

} // namespace kernelcam
