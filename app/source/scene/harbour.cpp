#include "source/scene/harbour.h"

#include "cpu/threads.h"

#include <opencv2/imgproc.hpp>

#include <array>
#include <cstring>
#include <numbers>

namespace kernelcam {
namespace {

// The scene is laid out on 16 by 9 units, and stretched to the frame.
constexpr double sceneWidth = 16;
constexpr double sceneHeight = 9;
constexpr double waterline = 6.6;
constexpr double turn = 2 * std::numbers::pi;

cv::Scalar rgb(unsigned colour)
{
    return {static_cast<double>(colour & 255), static_cast<double>(colour >> 8 & 255),
            static_cast<double>(colour >> 16)};
}

constexpr std::array<unsigned, 5> paints{0xFF5D5D, 0xFFD166, 0x3DDBB4, 0x5AB8FF, 0xF58AE0};
constexpr unsigned cream = 0xFFF4E0;
constexpr unsigned night = 0x141029;

// Draws in scene units, at sub-pixel positions so that slow motion is smooth.
class Brush {
public:
    Brush(cv::Mat canvas, cv::Size frame)
        : canvas_(std::move(canvas)), scale_(frame.width / sceneWidth, frame.height / sceneHeight)
    {
    }

    template <std::size_t Corners>
    void fill(const std::array<cv::Point2d, Corners>& shape, unsigned colour) const
    {
        std::array<cv::Point, Corners> points;
        std::ranges::transform(shape, points.begin(), [this](cv::Point2d point) { return place(point); });
        const cv::Point* outline = points.data();
        const int count = Corners;
        cv::fillPoly(canvas_, &outline, &count, 1, rgb(colour), cv::LINE_AA, fractionBits);
    }

    void box(cv::Point2d corner, double width, double height, unsigned colour) const
    {
        const auto [x, y] = corner;
        fill<4>({{corner, {x + width, y}, {x + width, y + height}, {x, y + height}}}, colour);
    }

    void disc(cv::Point2d centre, double radius, unsigned colour) const
    {
        const cv::Point axes = place({radius, radius});
        cv::ellipse(canvas_, place(centre), {axes.x, axes.y}, 0, 0, 360, rgb(colour), cv::FILLED, cv::LINE_AA,
                    fractionBits);
    }

    void line(cv::Point2d from, cv::Point2d to, double width, unsigned colour) const
    {
        cv::line(canvas_, place(from), place(to), rgb(colour), std::max(1, cvRound(width * scale_.y)),
                 cv::LINE_AA, fractionBits);
    }

private:
    static constexpr int fractionBits = 4;

    cv::Point place(cv::Point2d point) const
    {
        return {cvRound(point.x * scale_.x * (1 << fractionBits)),
                cvRound(point.y * scale_.y * (1 << fractionBits))};
    }

    cv::Mat canvas_;
    cv::Point2d scale_;
};

cv::Point2d around(cv::Point2d centre, double radius, double angle)
{
    return centre + radius * cv::Point2d(std::cos(angle), std::sin(angle));
}

void drawSky(cv::Mat sky, const Brush& brush, cv::RNG& random)
{
    const std::array stops{rgb(0x171A4A), rgb(0x4A3585), rgb(0xC2528B), rgb(0xFF9466), rgb(0xFFD98A)};
    for (int y = 0; y < sky.rows; ++y) {
        const double position = (stops.size() - 1.0) * y / sky.rows;
        const auto stop = static_cast<std::size_t>(position);
        const double share = position - static_cast<double>(stop);
        sky.row(y) = stops[stop] * (1 - share) + stops[stop + 1] * share;
    }
    for (int star = 0; star < 90; ++star)
        brush.disc({random.uniform(0.0, sceneWidth), random.uniform(0.0, 2.4)}, random.uniform(0.004, 0.02),
                   cream);
    brush.disc({7.3, 4.3}, 1.35, 0xFFF0B8);
}

void drawHills(const Brush& brush, double height, double phase, unsigned colour)
{
    constexpr int steps = 160;
    std::array<cv::Point2d, steps + 3> ridge{{{sceneWidth, sceneHeight}, {0, sceneHeight}}};
    for (int step = 0; step <= steps; ++step) {
        const double x = sceneWidth * step / steps;
        const double peaks =
            std::abs(std::sin(0.42 * x + phase)) + 0.3 * std::abs(std::sin(1.3 * x + 2 * phase));
        ridge[step + 2] = {x, height + 0.9 * peaks + 0.035 * std::sin(7 * x + phase)};
    }
    brush.fill(ridge, colour);
}

void drawTown(const Brush& brush, cv::RNG& random)
{
    for (double left = 0.1; left < 9.6;) {
        const int columns = random.uniform(3, 7);
        const int floors = random.uniform(3, left < 4.8 ? 17 : 7);
        const double width = 0.13 * columns + 0.07;
        const double top = waterline - 0.17 * floors - 0.2;
        brush.box({left, top}, width, waterline, random.uniform(0, 2) == 0 ? 0x1C1740 : 0x282055);
        for (int floor = 0; floor < floors; ++floor) {
            for (int column = 0; column < columns; ++column) {
                brush.box({left + 0.075 + 0.13 * column, top + 0.1 + 0.17 * floor}, 0.05, 0.08,
                          random.uniform(0, 5) < 3 ? 0xFFD98A : 0x453A7A);
            }
        }
        left += width + random.uniform(0.02, 0.12);
    }
    brush.box({0, waterline - 0.1}, sceneWidth, 1, night);
}

void drawWheel(const Brush& brush, double seconds)
{
    constexpr int cars = 15;
    const cv::Point2d hub(12.7, 3.75);
    for (int car = 0; car < cars; ++car) {
        const double angle = seconds * 0.22 + turn * car / cars;
        const cv::Point2d tip = around(hub, 2.25, angle);
        brush.line(hub, tip, 0, cream);
        brush.line(tip, around(hub, 2.25, angle + turn / cars), 0.03, cream);
        brush.line(around(hub, 1.5, angle), around(hub, 1.5, angle + turn / cars), 0, cream);
        brush.line(tip, around(hub, 1.5, angle + turn / cars), 0, cream);
        brush.disc(tip + cv::Point2d(0, 0.19), 0.19, paints[car % paints.size()]);
        brush.box(tip + cv::Point2d(-0.11, 0.11), 0.22, 0.09, night);
    }
    brush.line(hub, {hub.x - 1.1, waterline}, 0.09, night);
    brush.line(hub, {hub.x + 1.1, waterline}, 0.09, night);
    brush.disc(hub, 0.2, paints[1]);
}

void drawBalloon(const Brush& brush, cv::Point2d centre, double radius, unsigned paint)
{
    // Stripes are ever narrower copies of the outline.
    constexpr std::array widths{1.0, 0.78, 0.5, 0.17};
    for (std::size_t stripe = 0; stripe < widths.size(); ++stripe) {
        constexpr int steps = 26;
        std::array<cv::Point2d, steps + 3> outline{{{-0.2, 1.35}}};
        for (int step = 0; step <= steps; ++step)
            outline[step + 1] = around({}, 1, turn * (0.39 + 0.72 * step / steps));
        outline.back() = {0.2, 1.35};
        for (cv::Point2d& point : outline)
            point = centre + radius * cv::Point2d(point.x * widths[stripe], point.y);
        brush.fill(outline, stripe % 2 == 0 ? paint : cream);
    }
    for (const double side : {-1, 1})
        brush.line(centre + radius * cv::Point2d(0.2 * side, 1.35),
                   centre + radius * cv::Point2d(0.12 * side, 1.6), 0, night);
    brush.box(centre + radius * cv::Point2d(-0.14, 1.6), 0.28 * radius, 0.2 * radius, night);
}

// Returns the position of something that crosses the scene and comes round again.
double drift(double start, double distance)
{
    return std::fmod(start + distance, sceneWidth + 3) - 1.5;
}

void drawBoat(const Brush& brush, double seconds)
{
    const cv::Point2d deck(drift(6.5, 0.45 * seconds), 8.15 + 0.03 * std::sin(1.7 * seconds));
    const auto at = [&](double x, double y) { return deck + cv::Point2d(x, y); };
    brush.fill(std::array{at(-0.85, 0), at(0.95, 0), at(0.6, 0.28), at(-0.65, 0.28)}, paints[0]);
    brush.fill(std::array{at(0, -0.08), at(0, -1.75), at(-0.8, -0.08)}, cream);
    brush.fill(std::array{at(0.08, -0.08), at(0.08, -1.45), at(0.8, -0.08)}, paints[1]);
}

// Each row of water is a row from above it, darkened and nudged sideways.
void drawWater(cv::Mat canvas, int shore, double seconds, cv::Range rows)
{
    for (int y = rows.start; y < rows.end; ++y) {
        const double depth = (y - shore + 1.0) / (canvas.rows - shore);
        const double ripple =
            std::sin(46 * std::sqrt(depth) - 2.2 * seconds) + 0.5 * std::sin(97 * depth + 1.3 * seconds);
        const int shift = cvRound(ripple * depth * canvas.cols / 220);
        const std::uint8_t* from = canvas.ptr(std::max(0, shore - 1 - cvRound((y - shore) * 1.7)));
        std::uint8_t* to = canvas.ptr(y);
        const std::size_t gap = std::size_t{3} * std::abs(shift);
        const std::size_t bytes = std::size_t{3} * canvas.cols;
        std::memcpy(to, from, bytes);
        std::memcpy(to + (shift > 0 ? gap : 0), from + (shift > 0 ? 0 : gap), bytes - gap);
        canvas.row(y).convertTo(canvas.row(y), -1, 0.62 - 0.14 * depth + 0.025 * ripple, 6);
    }
}

} // namespace

Harbour::Harbour(cv::Size size)
    : backdrop_(std::max(1, cvRound(size.height * waterline / sceneHeight)), size.width, CV_8UC3)
{
    cv::RNG random(7);
    const Brush brush(backdrop_, size);
    drawSky(backdrop_, brush, random);
    drawHills(brush, 4.0, 2.0, 0x96508F);
    drawHills(brush, 4.9, 0.4, 0x563A7C);
    drawTown(brush, random);

    // This imitates a sensor's grain, for the blur to remove.
    cv::Mat grain(backdrop_.size(), CV_8SC3);
    random.fill(grain, cv::RNG::UNIFORM, -3, 4);
    cv::add(backdrop_, grain, backdrop_, cv::noArray(), CV_8U);
}

void Harbour::draw(std::int64_t frameNumber, cv::Mat canvas) const
{
    const double seconds = static_cast<double>(frameNumber) / 30;
    const int shore = backdrop_.rows;
    const auto inBands = [&](int first, int count, auto work) {
        forEachBandIfLarge({canvas.cols, canvas.rows}, [&](int top, int bottom) {
            work(cv::Range(first + top * count / canvas.rows, first + bottom * count / canvas.rows));
        });
    };
    inBands(0, shore, [&](cv::Range rows) { backdrop_.rowRange(rows).copyTo(canvas.rowRange(rows)); });
    const Brush brush(canvas, canvas.size());
    drawBalloon(brush, {drift(15.5, 0.12 * seconds), 0.8 + 0.1 * std::sin(0.5 * seconds + 1)}, 0.3,
                paints[3]);
    drawBalloon(brush, {drift(10.2, 0.2 * seconds), 1.5 + 0.2 * std::sin(0.4 * seconds + 3)}, 0.5, paints[2]);
    drawWheel(brush, seconds);
    drawBalloon(brush, {drift(6.0, 0.33 * seconds), 1.75 + 0.3 * std::sin(0.3 * seconds)}, 0.9, paints[0]);
    inBands(shore, canvas.rows - shore, [&](cv::Range rows) { drawWater(canvas, shore, seconds, rows); });
    drawBoat(brush, seconds);
}

} // namespace kernelcam
