#pragma once

#include "display/viewport.h"
#include "pipeline/result.h"

#include <QFont>
#include <QImage>
#include <QRectF>

namespace kernelcam {

// Says where a tile is in the window, and which pixels it shows.
struct TileFrame {
    QRectF place;
    Crop crop;
    int textUnit;
    Geometry geometry;

    double pixelSide() const { return place.width() / crop.width; }

    QPointF toScreen(double x, double y) const
    {
        return place.topLeft() +
               QPointF((x - crop.x) * pixelSide(), (y - crop.y) * place.height() / crop.height);
    }
    QPointF toPicture(QPointF at) const
    {
        return {crop.x + (at.x() - place.x()) / pixelSide(),
                crop.y + (at.y() - place.y()) * crop.height / place.height()};
    }

    // These two convert between the screen and a place in any view, which is given as fractions of that
    // view's sides.
    QPointF toScreen(const Geometry& view, Corner fractions) const
    {
        const auto [x, y] = view.mappingTo(geometry)(fractions);
        return toScreen(x * geometry.size.width, y * geometry.size.height);
    }
    Corner toView(const Geometry& view, QPointF at) const
    {
        const QPointF own = toPicture(at);
        return geometry.mappingTo(view)({own.x() / geometry.size.width, own.y() / geometry.size.height});
    }

    // A wipe that is out of sight is held at the tile's edge, where it can be picked up.
    double wipeOnScreen(const Comparison& comparison) const
    {
        return std::clamp(toScreen(comparison.firstColumnOfB(geometry.size), 0).x(), place.left(),
                          place.right());
    }

    QFont titleFont() const;

    // Returns the view's title with its detail, shortened to leave some of the tile's width for readouts.
    QString titleOf(const Result& result, const std::string& view) const;
};

// Draws all that lies over or beside one view: readouts, the pixel grid, a legend, the wipe and the probe.
class TileMarks {
public:
    // `probe` is a pixel of this view.
    void draw(QPainter& painter, const TileFrame& frame, const Result& result, const std::string& view,
              std::optional<Point> probe);

private:
    void drawLegend(QPainter& painter, const TileFrame& frame, const View& view, const Settings& settings);

    std::map<const View*, QImage> wheels_;
};

} // namespace kernelcam
