#pragma once

#include "display/probing.h"
#include "painter/stage_layout.h"

namespace kernelcam {

// Draws the probed pixel's arithmetic, step by step, in a strip.
class Arithmetic {
public:
    // The step behind the probed view is shown in full, with its products. The others give way to keep it
    // legible.
    void explain(const Result& result, const StageState& state, const StageLayout& layout);
    void draw(QPainter& painter, QRect place) const;

    // Outlines the pixels of this view that a step has read, if they are large enough to see.
    void drawFootprints(QPainter& painter, const TileFrame& frame, const std::string& view) const;

    const std::vector<TitledExplanation>& steps() const { return steps_; }
    QString spoken() const; // Returns the same as text, for a screen reader.

private:
    void fit(std::size_t focus, int wantedText);
    double widthInLetters() const;
    int largestTextThatFits() const;

    std::vector<TitledExplanation> steps_;
    std::vector<std::pair<std::string, Rect>> footprints_;
    QSize room_;
    QString heading_;
};

} // namespace kernelcam
