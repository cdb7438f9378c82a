#pragma once

#include "common/notices.h"
#include "document/chain_editor.h"
#include "params/shapes.h"
#include "stage/inspector.h"
#include "studio/inspection.h"
#include "studio/player.h"

namespace kernelcam {

// Handles what the mouse does to the chain through the pictures. It picks colours, and draws regions, the
// crop and a warp's corners. A shape is kept as fractions of its step's input, on whichever tile it is drawn.
class Sketcher final : public QObject {
public:
    Sketcher(ViewGrid& grid, ChainEditor& editor, Inspection& inspection, Player& player, Notices& notices,
             Inspector& inspector);

    // Puts the tool away. Returns false if none was in use.
    bool escape();

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    // A stroke is a press of the mouse that this class has taken, until its release.
    struct Stroke {
        TileFrame frame;
        QPointF start;
        Geometry input{};          // Corners are fractions of this view.
        std::string pickingStep{}; // It is empty unless colours are being picked.
        std::string movedKey{};    // It is empty unless a polygon's corner is being moved.
        std::size_t movedPolygon = 0;
        std::optional<std::size_t> movedCorner{}; // Without it, all of a zone is moved.
        Polygon asGrabbed{};
    };

    const Control* drawnShape() const;
    std::vector<const Control*> outlinesOn(const std::string& view) const;
    std::string stepThatPicksFrom(const std::string& view) const;
    Geometry inputOf(const std::string& keyOrStep) const;

    void holdStillForReference();
    bool press(const QMouseEvent& event);
    bool grabCorner(Stroke& stroke, const std::string& view) const;
    bool grabZone(Stroke& stroke, const std::string& view) const;
    void moveShape(const Stroke& stroke);
    void askForName(const std::string& key, std::size_t zone);
    void askForLength(const std::string& key, const Polygon& ruler);
    bool move(QPointF position);
    bool release(const QMouseEvent& event);
    void pick(const Stroke& stroke, QPointF end, bool adds);
    Polygon dragged(const Stroke& stroke) const;
    void addCorner(const Stroke& stroke);
    void finishShape(Polygon corners);
    void draw(QPainter& painter, const TileFrame& frame, const std::string& view) const;
    void drawHint(QPainter& painter, const TileFrame& frame) const;

    ViewGrid& grid_;
    ChainEditor& editor_;
    Inspection& inspection_;
    Player& player_;
    Notices& notices_;
    Inspector& inspector_;
    std::string target_; // See Inspection::State::sketched.
    std::optional<Stroke> stroke_;
    Polygon corners_; // These belong to a polygon that is not finished.
    Corner pointer_{};
    bool hasPaused_ = false;
    bool isDragging_ = false;
    bool hasJustFinished_ = false;
};

} // namespace kernelcam
