#pragma once

#include "display/presenter.h"
#include "stage/row_marks.h"
#include "stage/timing_overlay.h"
#include "studio/studio.h"

#include <QWidget>

namespace kernelcam {

// The views side by side. They arrive scaled, so this only copies them to the screen, and marks them.
class ViewGrid final : public QWidget {
public:
    ViewGrid(Studio& studio, std::function<void()> onShown);
    ~ViewGrid() override;

    const Presentation& shown() const { return shown_; }
    const TimingOverlay& overlay() const { return overlay_; }
    QRect overlayPlace() const;
    bool hasCaughtUp() const { return presenter_->idle(); }

    TileFrame frameOf(const Presentation::Tile& tile) const;

    // The height of small text. It grows with the window, so that it reads from the back of a room.
    int textUnit() const;

    void refresh(const StatisticsSnapshot& statistics, OverlayStyle style);
    // Calls `use` with the result on screen, or with the next one if the GPU has kept this one's views.
    void withWholeViews(std::function<void(const SharedResult&)> use);

    void setDimmed(bool dimmed);
    void setViewport(Viewport viewport) { presenter_->setViewport(viewport); }
    void setProbe(std::optional<Point> probe);
    void setChosenRow(std::optional<ChosenRow> row);
    const Presentation::Tile* tileAt(QPointF position) const;

    // Draws over each tile, after its marks.
    std::function<void(QPainter&, const TileFrame&, const std::string& view)> drawSketch =
        [](QPainter&, const TileFrame&, const std::string&) {};

protected:
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    void showNewest();
    bool notePlaces(); // Returns whether the tiles have moved.
    void announceArea();

    Studio& studio_;
    std::function<void()> onShown_;
    std::shared_ptr<Presenter> presenter_;
    Presentation shown_;
    std::vector<std::function<void(const SharedResult&)>> awaitingWholeViews_;
    std::vector<QRectF> places_;
    QRegion pictures_; // Painting only these spares the titles, which Qt styles afresh each time.
    bool hasReadouts_ = false;
    TimingOverlay overlay_;
    OverlayStyle style_;
    TileMarks marks_;
    std::optional<Point> probe_;
    std::optional<ChosenRow> chosenRow_;
    double pixelRatio_ = 1;
    bool dimmed_ = false;
};

} // namespace kernelcam
