#pragma once

#include "stage/view_grid.h"

class QMouseEvent;

namespace kernelcam {

// What the mouse and the keys do to the pictures: zoom, pan, the probe, and the wipe.
class Inspector final : public QObject {
public:
    // `onChange` is called when the probe or the zoom has changed, or the arithmetic is asked for or put
    // away.
    Inspector(ViewGrid& grid, Studio& studio, QWidget& window, std::function<void()> onChange);

    std::optional<Point> probe() const { return probe_; }
    const std::string& probedView() const { return probedView_; }
    bool isHeld() const { return held_; }
    double zoom() const { return viewport_.zoom; }

    QAction* arithmeticAction() const { return arithmetic_; }
    QAction* compareAction() const { return compare_; }
    QAction* fitAction() const { return fit_; }

    // Follows a change of the picture's size or views.
    void refresh();

    // Leaves one thing. False if there was nothing to leave.
    bool escape();
    // Another tool has taken the click that is under way.
    void abandonClick() { drag_ = Drag::None; }

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    enum class Drag : std::uint8_t { None, Undecided, Pan, Wipe };

    void addKeys(QWidget& window);

    void press(const QMouseEvent& event);
    void move(const QMouseEvent& event);
    void release(const QMouseEvent& event);
    void pointAt(QPointF position);
    bool isOnWipe(const TileFrame& frame, QPointF position) const;

    void setViewport(Viewport viewport);
    void zoomBy(double factor);
    void setProbe(std::optional<Point> probe);
    void nudgeProbe(int right, int down);
    void setWipe(double share);

    ViewGrid& grid_;
    Inspection& inspection_;
    std::function<void()> onChange_;
    QAction* arithmetic_;
    QAction* compare_;
    QAction* fit_;

    Viewport viewport_;
    std::optional<Point> probe_;
    std::string probedView_;
    bool held_ = false; // The probe stays where it is, so that the mouse is free for the sliders.
    Drag drag_ = Drag::None;
    TileFrame dragged_{};
    QPointF lastPosition_;
};

} // namespace kernelcam
