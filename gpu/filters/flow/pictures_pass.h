#pragma once

#include "core/angle.h"
#include "filters/flow/flow.h"
#include "filters/masks/bit_mask.h"

// These passes draw the flow as pictures.
namespace kernelcam {

// Gives one channel of the Middlebury wheel's 55 colours. It rises along one ramp and falls along another.
struct WheelChannel {
    float risesFrom;
    float risesFor;
    float fallsFrom;
    float fallsFor;

    KERNELCAM_HOST_DEVICE float at(float step) const
    {
        const auto ramp = [step](float from, float length) {
            return static_cast<float>(static_cast<int>(clamped(step - from, 0.0F, length) * 255 / length));
        };
        return ramp(risesFrom, risesFor) - ramp(fallsFrom, fallsFor) +
               (fallsFrom < risesFrom ? 255.0F : 0.0F);
    }
};

// Returns a vector's colour. A vector of length 1 gets the full colour.
KERNELCAM_HOST_DEVICE Colour wheelColour(float x, float y)
{
    const float position = 54 * turnsOf(x, y);
    const auto step = static_cast<float>(static_cast<int>(position));
    const float length = sqrtf(x * x + y * y);
    const auto shade = [&](WheelChannel channel) {
        const float level = channel.at(step) + (position - step) * (channel.at(step + 1) - channel.at(step));
        return static_cast<std::uint8_t>(
            static_cast<int>(length <= 1 ? 255 - length * (255 - level) : 0.75F * level));
    };
    return {shade({21, 4, 49, 6}), shade({0, 15, 25, 11}), shade({36, 13, 15, 6})};
}

template <PassRunner Runner> class FlowColoursPass final : public Pass {
public:
    void run(const Job& job) override
    {
        const Plane vectors = job.input();
        const float scale = 1 / job.settings.real(flowScale);
        Runner(job).paint(job.size, job.output(), [=] KERNELCAM_SHARED(int x, int y) {
            const Vector& flow = vectors.rowOf<Vector>(y)[x];
            return wheelColour(flow.x * scale, flow.y * scale);
        });
    }
};

KERNELCAM_HOST_DEVICE void drawStroke(BitMask ink, Vector from, Vector along, int pen)
{
    const int steps = static_cast<int>(greater(fabsf(along.x), fabsf(along.y))) + 1;
    for (int step = 0; step <= steps; ++step) {
        const float share = static_cast<float>(step) / static_cast<float>(steps);
        const Point at{static_cast<int>(floorf(from.x + share * along.x + 0.5F)) - pen / 2,
                       static_cast<int>(floorf(from.y + share * along.y + 0.5F)) - pen / 2};
        ink.fill(at, {at.x + pen - 1, at.y + pen - 1});
    }
}

template <PassRunner Runner> class FlowArrowsPass final : public Pass {
public:
    void run(const Job& job) override
    {
        const Runner runner(job);
        const Size size = job.size;
        const Plane vectors = job.input();
        const auto arrows = BitMask::in(arrows_, size);
        runner.clear(arrows.words, arrows.byteCount());

        const int spacing = greater(4, static_cast<int>(job.settings.number(flowArrowSpacing) / 100 *
                                                        greater(size.width, size.height)));
        const float gain = job.settings.real(flowArrowGain);
        const int pen = penWidth(size);
        runner.forEach(
            {divideRoundingUp(size.width, spacing), divideRoundingUp(size.height, spacing)},
            [=] KERNELCAM_SHARED(int column, int row) {
                const Point at{column * spacing + spacing / 2, row * spacing + spacing / 2};
                if (at.x >= size.width || at.y >= size.height)
                    return;
                const Vector flow = vectors.rowOf<Vector>(at.y)[at.x];
                const float speed = greater(sqrtf(flow.x * flow.x + flow.y * flow.y), 1e-6F);
                const float length = lesser(gain * speed, static_cast<float>(4 * spacing));
                const Vector unit{flow.x / speed, flow.y / speed};
                const Vector tip{static_cast<float>(at.x) + length * unit.x,
                                 static_cast<float>(at.y) + length * unit.y};
                drawStroke(arrows, tip, {-length * unit.x, -length * unit.y}, pen);
                const float head = lesser(0.4F * length, 0.25F * static_cast<float>(spacing));
                for (int side = -1; side <= 1; side += 2) {
                    const float spread = 0.6F * static_cast<float>(side);
                    drawStroke(arrows, tip,
                               {-head * (unit.x + spread * unit.y), -head * (unit.y - spread * unit.x)}, pen);
                }
            });
        const Plane source = job.input(1);
        const Plane ink = ink_.plane(size, PixelFormat::Grey);
        unpackBits(runner, arrows, {ink});
        runner.paint(size, job.output(), [=] KERNELCAM_SHARED(int x, int y) {
            const Colour dimmed = mixed(source.rowOf<Colour>(y)[x], {0, 0, 0}, 96);
            return mixed(dimmed, {64, 255, 255}, ink.row(y)[x] != 0 ? 256 : 0);
        });
    }

private:
    typename Runner::Buffer arrows_;
    typename Runner::Buffer ink_;
};

KERNELCAM_GPU_PASS(FlowColoursPass)
KERNELCAM_GPU_PASS(FlowArrowsPass)

} // namespace kernelcam
