#pragma once

#include "painter/arithmetic.h"
#include "painter/timing_overlay.h"
#include <QRegion>

namespace kernelcam {

// Draws the stage, at any size and without a window. The window, the audience's screen, recordings, snapshots
// and the virtual camera all use one of these, so what was shown is what is kept. Threads: one at a time,
// which need not be the GUI's.
class StagePainter {
public:
    // Call this before paint(), whenever any of the three has changed.
    void prepare(const Presentation& shown, const StageState& state, const StageLayout& layout);
    // Only what touches `dirty` is drawn.
    void paint(QPainter& painter, const Presentation& shown, const QRegion& dirty);

    // Draws the stage of a result that has one, as BGRA.
    Image draw(const Result& result, Size size, const ImagePool& pool);

    const StageState& state() const { return state_; }
    const StageLayout& layout() const { return layout_; }
    const TimingOverlay& overlay() const { return overlay_; }
    const Arithmetic& arithmetic() const { return arithmetic_; }
    QRect arithmeticPlace(const Presentation& shown) const;

    // In a window the mouse has a cursor of its own, and the titles are buttons.
    bool drawsPointer = true;
    bool titlesAreButtons = false;
    std::function<void(QPainter&, const TileFrame&, const std::string& view)> drawOverTile =
        [](QPainter&, const TileFrame&, const std::string&) {};

private:
    void paintTile(QPainter& painter, const Presentation& shown, const Presentation::Tile& tile,
                   const QRegion& dirty);
    void paintCaption(QPainter& painter) const;
    void paintText(QPainter& painter) const;
    void paintPointer(QPainter& painter, QPointF at) const;

    StageState state_;
    StageLayout layout_;
    TimingOverlay overlay_;
    Arithmetic arithmetic_;
    TileMarks marks_;
    QImage listing_;
};

// It borrows the pixels.
QImage asQImage(const ImageView& bgra);

} // namespace kernelcam
