#pragma once

#include "common/notices.h"
#include "pipeline/pipeline.h"

namespace kernelcam {

// Knows which engine the user has asked for, and which one runs.
// Threads: the GUI's.
class EngineSelector final : public QObject {
    Q_OBJECT

public:
    EngineSelector(Pipeline& pipeline, Notices& notices, const EngineOptions& options)
        : pipeline_(pipeline), notices_(notices), chosen_{options.backend != Backend::Cpu, options.memory}
    {
    }

    EngineChoice chosen() const { return chosen_; }
    const EngineStatus* running() const { return running_.get(); } // This is null before the first frame.

    // If the choice is the GPU, and that cannot be used, a notice says why.
    void choose(EngineChoice choice);

    void follow(std::shared_ptr<const EngineStatus> running);

Q_SIGNALS:
    void changed();

private:
    Pipeline& pipeline_;
    Notices& notices_;
    EngineChoice chosen_;
    std::shared_ptr<const EngineStatus> running_;
    bool awaitsGpu_ = false;
};

} // namespace kernelcam
