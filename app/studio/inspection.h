#pragma once

#include "chain/chain.h"
#include <QObject>
#include <functional>

namespace kernelcam {

// What the tools for looking closely ask of each frame: the probe, the histogram and the comparison.
// Threads: the GUI's.
class Inspection final : public QObject {
    Q_OBJECT

public:
    struct State {
        std::optional<Point> probe{};
        bool explains = false; // The probed pixel's arithmetic is on screen.
        std::string histogramOf{};
        std::optional<Chain> pinned{};
        double wipe = 0.5; // As a share of the width.

        bool operator==(const State&) const = default;
    };

    const State& state() const { return state_; }

    void change(const std::function<void(State&)>& edit);

Q_SIGNALS:
    void changed();

private:
    State state_;
};

} // namespace kernelcam
