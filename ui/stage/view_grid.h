#pragma once

#include "display/presenter.h"
#include "pipeline/pipeline.h"
#include "stage/timing_overlay.h"

#include <QWidget>

namespace kernelcam {

// The views side by side. They arrive scaled, so this only copies them to the screen.
class ViewGrid final : public QWidget {
public:
    ViewGrid(Pipeline& pipeline, std::function<void()> onFirstFrame);
    ~ViewGrid() override;

    const Presentation& shown() const { return shown_; }
    const TimingOverlay& overlay() const { return overlay_; }
    bool hasCaughtUp() const { return presenter_->idle(); }

    void refresh(const StatisticsSnapshot& statistics);
    void setDimmed(bool dimmed);
    void toggleOverlay();

protected:
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    void showNewest();
    void announceArea();
    int textUnit() const;
    QRectF placeOf(const Presentation::Tile& tile) const;

    Pipeline& pipeline_;
    std::function<void()> onFirstFrame_;
    std::shared_ptr<Presenter> presenter_;
    Presentation shown_;
    TimingOverlay overlay_;
    double pixelRatio_ = 1;
    bool dimmed_ = false;
    bool overlayVisible_ = true;
};

} // namespace kernelcam
