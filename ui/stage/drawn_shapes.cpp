#include "stage/drawn_shapes.h"
#include "base/text.h"

#include <cmath>

namespace kernelcam {

Polygon boxBetween(Corner one, Corner other)
{
    const auto [left, right] = std::minmax(one.x, other.x);
    const auto [top, bottom] = std::minmax(one.y, other.y);
    return {{left, top}, {right, top}, {right, bottom}, {left, bottom}};
}

// This is finer than a pixel of the largest picture, and still short enough to read in a preset.
Corner shortened(Corner corner)
{
    return {std::round(corner.x * 1e4) / 1e4, std::round(corner.y * 1e4) / 1e4};
}

Corner cornerAt(const TileFrame& frame, const Geometry& view, QPointF position)
{
    const auto [x, y] = frame.toView(view, position);
    return shortened({std::clamp(x, 0.0, 1.0), std::clamp(y, 0.0, 1.0)});
}

// People click four corners in any order. The top left one is taken to be the first after due left, going
// clockwise.
Polygon clockwiseFromTopLeft(Polygon corners)
{
    Corner middle{0, 0};
    for (const Corner corner : corners)
        middle = {middle.x + corner.x / 4, middle.y + corner.y / 4};
    std::ranges::sort(corners, {},
                      [&](Corner corner) { return std::atan2(corner.y - middle.y, corner.x - middle.x); });
    return corners;
}

bool hasCorners(const Param& param)
{
    return param.type == ParamType::Polygons || param.type == ParamType::Quadrilateral ||
           param.type == ParamType::Zones;
}

// The picture is already cropped, so the box is a part of the crop that there is.
Rectangle partOf(const Rectangle& crop, const Polygon& box)
{
    const auto within = [&](Corner corner) {
        return shortened(
            {std::lerp(crop.first.x, crop.last.x, corner.x), std::lerp(crop.first.y, crop.last.y, corner.y)});
    };
    return {within(box[0]), within(box[2])};
}

std::vector<Zone> shapesOf(const Control& control)
{
    const std::string text = control.step->settings.text(*control.param);
    if (control.param->type == ParamType::Zones)
        return parseZones(text);
    std::vector<Zone> shapes;
    for (Polygon& polygon : parsePolygons(text))
        shapes.push_back({"", std::move(polygon)});
    return shapes;
}

std::string formatShapes(const std::vector<Zone>& shapes, const Param& param)
{
    std::vector<Polygon> polygons(shapes.size());
    std::ranges::transform(shapes, polygons.begin(), &Zone::corners);
    return param.type == ParamType::Zones ? formatZones(shapes) : formatPolygons(polygons);
}

std::string nameAfter(const std::string& name, const std::vector<Zone>& zones)
{
    const std::string stem = name.substr(0, name.find_last_not_of("0123456789") + 1);
    auto number = static_cast<int>(std::min(parseNumber(name.substr(stem.size())).value_or(1), 1e6)) + 1;
    while (std::ranges::count(zones, stem + std::to_string(number), &Zone::name) > 0)
        ++number;
    return stem + std::to_string(number);
}

Polygon movedBy(Polygon corners, Corner step)
{
    for (const Corner corner : corners)
        step = {std::clamp(step.x, -corner.x, 1 - corner.x), std::clamp(step.y, -corner.y, 1 - corner.y)};
    for (Corner& corner : corners)
        corner = shortened({corner.x + step.x, corner.y + step.y});
    return corners;
}

} // namespace kernelcam
