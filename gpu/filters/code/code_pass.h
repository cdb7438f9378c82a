#pragma once

#include "filters/code/code.h"
#include "filters/code/slot_views.h"
#include "user_code/kernel_host.h"

#include <utility>

namespace kernelcam {

// Each engine has an `Exchange`, which holds the arena in which it and the worker leave pictures for each
// other.
template <PassRunner Runner, typename Exchange> class CodePass final : public Pass {
public:
    void run(const Job& job) override
    {
        const bool isFresh = job.continuity == Continuity::Fresh;
        frameNumber_ = isFresh ? 0 : frameNumber_ + (job.continuity == Continuity::Next ? 1 : 0);
        needsZeros_ = needsZeros_ || isFresh;
        const FrameFacts frame{job.inputs[0].layout.size(), job.time,
                               std::max<std::int64_t>(frameNumber_, 0)};

        // A new arena needs a new worker, so the first has room for what most kernels need.
        constexpr std::size_t usualBytesPerPixel = 16;
        if (host_.arenaBytes() == 0)
            reopen(usualBytesPerPixel * frame.size.width * (frame.size.height + 2 * marginRows) + (1 << 20));
        std::optional<LaunchPlan> next = host_.prepare(job, frame);
        if (next && next->job.usedBytes > host_.arenaBytes()) {
            reopen(next->job.usedBytes + next->job.usedBytes / 4);
            next = host_.prepare(job, frame);
        }
        collect(job);
        if (next) {
            fill(job, *next);
            plan_ = std::move(next);
            exchange_.send(job, host_, plan_->job.usedBytes);
            host_.launch(job, *plan_);
            collect(job);
        }
        for (const Job::Output& output : job.outputs)
            paint(job, output);
    }

    void report(const Job& job, Report& report) override
    {
        host_.report(job, report);
        if (!job.wantsReadings || !plan_ || !host_.hasPicture() || host_.isBusy())
            return;
        if (const int shown = plan_->reading.shown;
            !plan_->reading.slots[shown].isPicture() && plan_->slots[shown].shownCount == 1)
            report.readings.insert(
                report.readings.begin(),
                {&kernelResult,
                 views_.firstValueOf(Runner(job), plan_->pixelsIn(exchange_.arena(host_), shown))});
    }

    // Beyond the picture, its edge is repeated. A picture of another size is scaled to fit.
    static void pack(const Runner& runner, const ImageView& image, const SlotPixels& pixels, Size size,
                     Size picture)
    {
        const Plane plane = image.planes[0];
        const Size from = image.layout.size();
        const bool isColour = image.layout.format == PixelFormat::Bgr;
        if (pixels.isPlain() && from == size && isColour == (pixels.channels == 3)) {
            Exchange::copyRows(runner, image, {pixels.data, pixels.rowStep});
            return;
        }
        const bool isScaled = from != picture;
        runner.forEach(size, [=] KERNELCAM_SHARED(int x, int y) {
            const int column =
                lesser(isScaled ? (2 * x + 1) * from.width / (2 * picture.width) : x, from.width - 1);
            const std::uint8_t* row = plane.row(
                lesser(isScaled ? (2 * y + 1) * from.height / (2 * picture.height) : y, from.height - 1));
            pixels.write(x, y,
                         isColour ? Colour{row[3 * column], row[3 * column + 1], row[3 * column + 2]}
                                  : Colour{row[column], row[column], row[column]});
        });
    }

    static void start(const Runner& runner, const LaunchPlan::PlacedSlot& slot, const SlotPixels& pixels,
                      std::size_t bytes)
    {
        if (slot.values.empty()) {
            runner.clear(pixels.data, bytes);
        } else if (slot.values.size() > 1) {
            const std::vector<std::uint8_t> values = bytesOfValues(slot.values, pixels.scalar);
            runner.copy(pixels.data, values.data(), values.size());
        } else {
            const double value = slot.values[0];
            runner.forEach(slot.size, [=] KERNELCAM_SHARED(int x, int y) {
                for (int channel = 0; channel < pixels.channels; ++channel)
                    pixels.setValue(x, y, channel, value);
            });
        }
    }

private:
    void reopen(std::size_t bytes)
    {
        host_.close();
        host_.open(exchange_.open(roundUp(bytes, largestPage)));
        plan_.reset();
    }

    void collect(const Job& job)
    {
        if (host_.takeResult() && plan_)
            exchange_.receive(job, host_, plan_->job.usedBytes);
    }

    // A frozen frame is filtered again and again, so what lasts from frame to frame is copied before each
    // launch, and put back for a repeat. That copy also gives the last picture while a slow kernel is making
    // the next.
    void fill(const Job& job, const LaunchPlan& next)
    {
        const Runner runner(job);
        std::uint8_t* arena = exchange_.arena(host_);
        const bool startsAgain =
            std::exchange(needsZeros_, false) || !plan_ || plan_->job.regions != next.job.regions;
        const bool isRepeat = !startsAgain && job.continuity != Continuity::Next;
        if (startsAgain)
            runner.clear(arena, next.job.usedBytes);
        copies_.resize(next.slots.size());
        hasCopyOfShown_ = false;
        for (std::size_t i = 0; i < next.slots.size(); ++i) {
            const Slot& slot = next.reading.slots[i];
            const SlotPixels pixels = next.pixelsIn(arena, i);
            const std::size_t bytes = next.job.regions.at(i).bytes;
            const bool lasts = slot.role == Slot::Role::Output || slot.isKept;
            const bool isShown = static_cast<int>(i) == next.reading.shown;
            if (!lasts && slot.role != Slot::Role::Previous && !(isShown && host_.isSlow())) {
                refill(job, next, i, pixels);
                continue;
            }
            copies_[i].resize(bytes);
            auto* copy = copies_[i].template as<std::uint8_t>();
            hasCopyOfShown_ = hasCopyOfShown_ || isShown;
            if (slot.role == Slot::Role::Previous) {
                SlotPixels latest = pixels;
                latest.data = copy;
                if (startsAgain)
                    refill(job, next, i, pixels);
                else if (!isRepeat)
                    runner.copy(pixels.data, copy, bytes);
                refill(job, next, i, latest);
            } else if (lasts && isRepeat) {
                runner.copy(pixels.data, copy, bytes);
            } else {
                if (lasts && startsAgain && !slot.values.empty())
                    refill(job, next, i, pixels);
                runner.copy(copy, pixels.data, bytes);
                if (!lasts)
                    refill(job, next, i, pixels);
            }
        }
    }

    static void refill(const Job& job, const LaunchPlan& plan, std::size_t place, const SlotPixels& pixels)
    {
        const Slot& slot = plan.reading.slots[place];
        if (slot.isFilledFromPicture())
            pack(Runner(job), job.inputs[slot.role == Slot::Role::Input2 ? 1 : 0], pixels,
                 plan.slots[place].size, plan.picture);
        else
            start(Runner(job), plan.slots[place], pixels, plan.job.regions.at(place).bytes);
    }

    void paint(const Job& job, const Job::Output& output)
    {
        const std::optional<int> slot =
            plan_ && host_.hasPicture() ? slotBehind(*output.view, plan_->reading) : std::nullopt;
        if (!plan_ || !slot) {
            views_.paintBlank(job, output);
            return;
        }
        SlotPixels pixels = plan_->pixelsIn(exchange_.arena(host_), *slot);
        if (host_.isBusy() && hasCopyOfShown_ && slot == plan_->reading.shown)
            pixels.data = copies_[*slot].template as<std::uint8_t>();
        if (output.view->isPicture())
            views_.paint(job, output, *plan_, *slot, pixels, output.view != &codeView);
        else
            views_.paintValues(job, output, plan_->visibleSizeOf(*slot), pixels);
    }

    std::optional<LaunchPlan> plan_; // This is the plan of the last launch.
    std::vector<typename Runner::Buffer> copies_;
    SlotViews<Runner> views_;
    std::int64_t frameNumber_ = -1;
    bool needsZeros_ = true;
    bool hasCopyOfShown_ = false;
    Exchange exchange_;
    // This is declared last, so that the worker is ended before its memory is freed.
    KernelHost host_;
};

} // namespace kernelcam
