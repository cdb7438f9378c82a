#pragma once

#include "chain/chain.h"
#include <QObject>
#include <functional>

namespace kernelcam {

// Holds what the inspection tools ask of each frame: the histogram, the comparison, and the shape that is
// being drawn.
// Threads: the GUI's.
class Inspection final : public QObject {
    Q_OBJECT

public:
    struct State {

        std::string histogramOf{};
        std::optional<Chain> pinned{};
        double wipe = 0.5; // This is a fraction of the width.
        // This is the key of a shape that the mouse is about to draw, or the name of a step that it is to
        // pick colours for.
        std::string sketched{};
        bool sketchesLine = false; // A drag then draws a line, and not a box.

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
