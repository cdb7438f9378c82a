#pragma once

#include "filters/features/matcher.h"

namespace kernelcam {

// Lines are drawn into a plane of ink numbers, which is then laid over a picture. Each launch draws with one
// ink, so the order of its threads makes no difference.
struct Pen {
    enum Ink : std::uint8_t { None, Green, Amber };
    static constexpr int parts = 16; // A line is shared between this many threads.

    Plane inks;
    Size size;
    int width;
    Ink ink = Green;

    KERNELCAM_HOST_DEVICE void dot(float x, float y) const
    {
        const auto first = [this](float at) {
            return static_cast<int>(clamped(at, -99.0F, 9999.0F) + 128.5F) - 128 - width / 2;
        };
        for (int row = greater(first(y), 0); row < lesser(first(y) + width, size.height); ++row) {
            for (int column = greater(first(x), 0); column < lesser(first(x) + width, size.width); ++column)
                inks.row(row)[column] = ink;
        }
    }

    // It steps along the longer axis, and only within the picture, however far outside that the ends are.
    KERNELCAM_HOST_DEVICE void line(Vector from, Vector to, int part) const
    {
        const bool isSteep = fabsf(to.y - from.y) > fabsf(to.x - from.x);
        const Vector a = isSteep ? Vector{from.y, from.x} : from;
        const Vector b = isSteep ? Vector{to.y, to.x} : to;
        const auto within = [&](float at) {
            return static_cast<int>(
                clamped(at + 0.5F, 0.0F, static_cast<float>(isSteep ? size.height : size.width)));
        };
        for (int i = within(lesser(a.x, b.x)) + part; i < within(greater(a.x, b.x)); i += parts) {
            const auto along = static_cast<float>(i);
            const float across = a.y + (along - a.x) * (b.y - a.y) / (b.x - a.x);
            dot(isSteep ? across : along, isSteep ? along : across);
        }
    }

    KERNELCAM_HOST_DEVICE Colour over(Colour ground, int x, int y) const
    {
        const int drawn = inks.row(y)[x];
        const auto choose = [drawn](std::uint8_t none, std::uint8_t green, std::uint8_t amber) {
            return drawn == None ? none : drawn == Green ? green : amber;
        };
        return {choose(ground.b, 120, 60), choose(ground.g, 255, 190), choose(ground.r, 60, 255)};
    }
};

// A circle is drawn as a polygon with Pen::parts sides. Its corners are points on a square's outline, moved
// onto the circle.
struct PointMarks {
    FeatureSet points;
    Pen pen;

    KERNELCAM_HOST_DEVICE void operator()(int part, int index) const
    {
        if (index >= *points.count)
            return;
        const Feature& point = points.features[index];
        const float radius = 3.5F * point.scale * static_cast<float>(pen.width);
        const auto steps = static_cast<int>(radius / 2) + 1;
        for (int step = 0; step < steps; ++step) {
            const float slope =
                (static_cast<float>(part % 4 * steps + step) / static_cast<float>(2 * steps)) - 1;
            const float reach = (part < 8 ? radius : -radius) / sqrtf(1 + slope * slope);
            const bool isSide = part / 4 % 2 == 0;
            pen.dot(point.at.x + (isSide ? reach : -slope * reach),
                    point.at.y + (isSide ? slope * reach : reach));
        }
        pen.line(point.at, {point.at.x + radius * point.heading.x, point.at.y + radius * point.heading.y},
                 part);
    }
};

// An inset is a picture that is fitted into the left or the right half of another.
struct Inset {
    ImageView bgr;
    float scale;
    Vector corner;

    static Inset of(const ImageView& bgr, Size whole, int half)
    {
        const Vector own{static_cast<float>(bgr.layout.width), static_cast<float>(bgr.layout.height)};
        const Vector room{static_cast<float>(whole.width) / 2, static_cast<float>(whole.height)};
        const float scale = std::min((half == 0 ? 0.94F : 1) * room.x / own.x, room.y / own.y);
        return {
            bgr,
            scale,
            {static_cast<float>(half) * room.x + (room.x - scale * own.x) / 2, (room.y - scale * own.y) / 2}};
    }

    KERNELCAM_HOST_DEVICE Vector placeOf(Vector point) const
    {
        return {corner.x + (point.x + 0.5F) * scale - 0.5F, corner.y + (point.y + 0.5F) * scale - 0.5F};
    }

    // It is the mean of two samples, which keeps a picture at half its size from looking ragged.
    KERNELCAM_HOST_DEVICE Colour colourAt(int x, int y) const
    {
        const auto sample = [&](float offset) {
            const Vector at{(static_cast<float>(x) + offset - corner.x) / scale,
                            (static_cast<float>(y) + offset - corner.y) / scale};
            const bool isInside = at.x >= 0 && at.y >= 0 && at.x < static_cast<float>(bgr.layout.width) &&
                                  at.y < static_cast<float>(bgr.layout.height);
            return isInside ? bgr.planes[0].rowOf<Colour>(static_cast<int>(at.y))[static_cast<int>(at.x)]
                            : Colour{};
        };
        return mixed(sample(0.25F), sample(0.75F), 128);
    }
};

template <PassRunner Runner> class FeatureDrawing {
public:
    void drawPoints(const Job& job, const Target& target, const FeatureSet& points, int most)
    {
        const Pen pen = cleanPen(job);
        Runner(job).forEach({Pen::parts, most}, PointMarks{points, pen});
        layOver(job, target, pen);
    }

    // `finding` is null if there is no reference.
    void drawOutline(const Job& job, const Target& target, const Finding* finding)
    {
        Pen pen = cleanPen(job);
        pen.width *= 6;
        for (const int sides : {4, 1}) {
            Runner(job).forEach({Pen::parts, sides}, [=] KERNELCAM_SHARED(int part, int side) {
                if (finding != nullptr && finding->isFound != 0)
                    pen.line(finding->corners[side], finding->corners[(side + 1) % 4], part);
            });
            pen.ink = Pen::Amber;
        }
        layOver(job, target, pen);
    }

    void drawPairs(const Job& job, const Target& target, const ImageView& reference, const Matched& matched,
                   int most)
    {
        const Pen pen = cleanPen(job);
        const Inset left = Inset::of(reference, job.size, 0);
        const Inset right = Inset::of(job.inputs[0], job.size, 1);
        const Vector middle{static_cast<float>(reference.layout.width - 1) / 2,
                            static_cast<float>(reference.layout.height - 1) / 2};
        const float unit = std::max(middle.x, middle.y) + 0.5F;
        Runner(job).forEach({Pen::parts, most}, [=] KERNELCAM_SHARED(int part, int index) {
            // Hundreds of lines would hide both pictures, so only some of them are drawn then.
            const Match& match = matched.matches[index];
            if (matched.finding->isFound != 0 && match.isInlier &&
                index % (1 + matched.finding->inliers / 60) == 0)
                pen.line(left.placeOf({middle.x + match.from.at.x * unit, middle.y + match.from.at.y * unit}),
                         right.placeOf(match.to.at), part);
        });
        Runner(job).paint(job.size, target, [=] KERNELCAM_SHARED(int x, int y) {
            return pen.over((2 * x < pen.size.width ? left : right).colourAt(x, y), x, y);
        });
    }

    void layOver(const Job& job, const Target& target, const Pen& pen)
    {
        const Plane ground = job.input();
        Runner(job).paint(job.size, target, [=] KERNELCAM_SHARED(int x, int y) {
            const std::uint8_t* pixel = ground.row(y) + 3 * x;
            return pen.over({pixel[0], pixel[1], pixel[2]}, x, y);
        });
    }

    Pen cleanPen(const Job& job)
    {
        const Plane inks = inks_.plane(job.size, PixelFormat::Grey);
        Runner(job).clear(inks.data, inks.pitch * job.size.height);
        return {inks, job.size, 1 + std::max(job.size.width, job.size.height) / 1500};
    }

private:
    typename Runner::Buffer inks_;
};

} // namespace kernelcam
