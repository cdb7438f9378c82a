#pragma once

#include "document/chain_editor.h"
#include "stage/view_grid.h"
#include "studio/inspection.h"
#include "studio/stage_model.h"

class QMouseEvent;

namespace kernelcam {

// Handles what the mouse and the keys do to the pictures: zoom, pan, the pointer, the probe, and the wipe.
class Inspector final : public QObject {
public:
    Inspector(ViewGrid& grid, Inspection& inspection, StageModel& stage, ChainEditor& editor,
              QWidget& window);

    double zoom() const { return viewport().zoom; }

    QAction* arithmeticAction() const { return arithmetic_; }
    QAction* compareAction() const { return compare_; }
    QAction* fitAction() const { return fit_; }

    // Follows a change of the picture's size or views.
    void refresh();

    // Undoes one kind of inspection, such as the probe or the zoom. Returns false if there was none.
    bool escape();
    // Another tool has taken the click that is under way.
    void abandonClick() { drag_ = Drag::None; }

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    enum class Drag : std::uint8_t { None, Undecided, Pan, Wipe };

    const StageState& state() const { return stage_.state(); }
    Viewport viewport() const { return state().viewport; }

    void addKeys(QWidget& window);
    void notePointer(QPointF position);

    void press(const QMouseEvent& event);
    void move(const QMouseEvent& event);
    void release(const QMouseEvent& event);
    void pointAt(QPointF position);
    bool isOnWipe(const TileFrame& frame, QPointF position) const;

    Size probedSize() const;
    void setViewport(Viewport viewport);
    void zoomBy(double factor);
    void setProbe(std::optional<Point> probe);
    void nudgeProbe(int right, int down);
    void setWipe(double share);

    ViewGrid& grid_;
    Inspection& inspection_;
    StageModel& stage_;
    QAction* arithmetic_;
    QAction* compare_;
    QAction* fit_;

    Size size_; // This is the size of the picture that was last shown.
    QTimer stillness_;
    Drag drag_ = Drag::None;
    TileFrame dragged_{};
    QPointF lastPosition_;
};

} // namespace kernelcam
