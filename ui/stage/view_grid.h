#pragma once

#include "painter/stage_painter.h"
#include "studio/studio.h"
#include <QWidget>

namespace kernelcam {

// Shows the stage on a screen. The tiles arrive scaled, and StagePainter draws them.
class ViewGrid final : public QWidget {
public:
    // The presenter has the editor beside the stage, and a mouse. The audience has both drawn on it.
    enum class Viewer : std::uint8_t { Presenter, Audience };

    ViewGrid(Studio& studio, Viewer viewer, std::function<void()> onShown);
    ~ViewGrid() override;

    const Presentation& shown() const { return shown_; }
    StagePainter& painter() { return painter_; }
    bool hasCaughtUp() const { return presenter_->idle(); }

    TileFrame frameOf(const Presentation::Tile& tile) const { return painter_.layout().frameOf(tile); }
    const Presentation::Tile* tileAt(QPointF position) const;

    // Calls `use` with the result on screen, or with the next one if the GPU has kept this one's views.
    void withWholeViews(std::function<void(const SharedResult&)> use);

    // A bare stage looks as it is recorded. One that is not the audience's screen is never blanked.
    void setRole(bool isBare, bool facesAudience);

protected:
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* /*event*/) override { followStage(); }

private:
    void followStage();
    void showNewest();
    bool notePlaces(); // Returns whether the tiles have moved, or have other titles.

    Studio& studio_;
    Viewer viewer_;
    std::function<void()> onShown_;
    std::shared_ptr<Presenter> presenter_;
    Presentation shown_;
    StagePainter painter_;
    std::vector<std::function<void(const SharedResult&)>> awaitingWholeViews_;
    std::vector<QRectF> places_;
    ChainViews titled_;
    QRegion pictures_; // Most frames change nothing but these.
    bool hasReadouts_ = false;
    bool facesAudience_ = true;
};

} // namespace kernelcam
