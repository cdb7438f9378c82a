#pragma once

#include "base/error.h"
#include "filters/person/matte.h"
#include "filters/person/person.h"

#include <utility>

namespace kernelcam {

// Each engine supplies `Layers`, which runs a list of calls that stays the same for as long as it lives.
template <PassRunner Runner, typename Layers> class PersonPass final : public Pass {
public:
    void run(const Job& job) override
    {
        const Runner runner(job);
        if (!prepare(runner, job)) {
            for (const Job::Output& output : job.outputs)
                runner.paint({output.layout.rowBytes(0), job.size.height}, output.target,
                             [] KERNELCAM_SHARED(int, int) { return std::uint8_t{0}; });
            return;
        }
        const Size size = job.size;
        const Size grid{network_->layers[0].out.width, network_->layers[0].out.height};
        sampleFrame(runner, job.input(), size, grid, valuesOf(0));
        layers_.run(runner, calls_);
        const RawChance raw{calls_.back().out, grid.width};

        // A frame that is filtered again is steadied by the same earlier one as the first time.
        const bool advances = job.continuity == Continuity::Next || std::exchange(isLedIn_, false);
        isLedIn_ = job.continuity == Continuity::LeadIn;
        framesKnown_ = job.continuity == Continuity::Fresh || isLedIn_
                           ? 1
                           : clamped(framesKnown_ + (advances ? 1 : 0), 1, 2);
        if (advances)
            std::swap(cells_[0], cells_[1]);
        cells_[0].resize(grid.width * grid.height * sizeof(MatteCell));
        MatteCell* cells = cells_[0].template as<MatteCell>();
        steadyChances(runner, grid, valuesOf(0), raw,
                      framesKnown_ > 1 ? cells_[1].template as<MatteCell>() : nullptr,
                      job.settings.real(personSteadiness), cells);
        if (isLedIn_)
            return;

        if (const Target mask = job.output(personView)) {
            likenesses_.resize(grid.width * grid.height * sizeof(Likeness));
            findLikenesses(runner, grid, cells, likenesses_.template as<Likeness>());
            const Plane widened = widened_.plane({size.width, grid.height}, PixelFormat::Float);
            runner.paint({size.width, grid.height}, {widened}, [=] KERNELCAM_SHARED(int x, int y) {
                return Between::of(x, size.width, grid.width).blend([&](int column) {
                    return cells[y * grid.width + column].chance;
                });
            });
            runner.paint(size, mask,
                         RefinedMask{job.input(), size, grid, widened, likenesses_.template as<Likeness>()});
        }
        if (const Target picture = job.output(personRawView)) {
            runner.paint(size, picture, [=] KERNELCAM_SHARED(int x, int y) {
                const auto across = Between::of(x, size.width, grid.width);
                return roundToByte(255 * Between::of(y, size.height, grid.height).blend([&](int row) {
                    return across.blend([&](int column) { return raw(column, row); });
                }));
            });
        }
        if (const Target picture = job.output(personLayerView))
            runner.paint(size, picture, ChannelMosaic(valuesOf(shown_), network_->layers[shown_].out, size));
    }

    void report(const Job& job, Report& report) override
    {
        if (!network_) {
            report.status = StepStatus::refused(refusal_);
        } else if (job.wantsReadings) {
            const Times times = Runner(job).read(times_.template as<Times>());
            report.parts.clear();
            for (int layer = 1; layer < std::ssize(titles_); ++layer)
                report.parts.push_back({titles_[layer],
                                        1e-6 * static_cast<double>(times[layer + 1] - times[layer]),
                                        layer == shown_});
        }
    }

private:
    using Times = std::array<std::uint64_t, mostLayers + 1>;

    float* valuesOf(int layer) const { return values_.template as<float>() + places_[layer]; }

    // A model that is missing is looked for at every frame, because it may be on its way.
    bool prepare(const Runner& runner, const Job& job)
    try {
        if (const std::string file = job.settings.text(personModel);
            std::exchange(file_, file) != file || !network_) {
            network_.reset();
            network_ = loadPersonModel(file);
            weights_.resize(network_->weights.size() * sizeof(float));
            runner.copy(weights_.template as<float>(), network_->weights.data(),
                        network_->weights.size() * sizeof(float));
            times_.resize(sizeof(Times));
            runner.clear(times_.template as<Times>(), sizeof(Times));
            shown_ = -1;
            framesKnown_ = 0;
        }
        if (const int shown =
                lesser(job.settings.whole(personLayer), static_cast<int>(network_->layers.size()) - 1);
            std::exchange(shown_, shown) != shown)
            makeCalls();
        return true;
    } catch (const CudaError&) {
        throw;
    } catch (const Error& error) {
        refusal_ = error.what();
        return false;
    }

    void makeCalls()
    {
        places_ = network_->places(shown_);
        values_.resize(places_.back() * sizeof(float));
        const auto optional = [this](int layer) { return layer < 0 ? nullptr : valuesOf(layer); };
        calls_.clear();
        titles_ = {network_->titleOf(0)};
        for (int number = 1; number < std::ssize(network_->layers); ++number) {
            const Layer& layer = network_->layers[number];
            calls_.push_back({layer, weights_.template as<float>(), valuesOf(layer.input),
                              optional(layer.gate), optional(layer.residual), valuesOf(number),
                              times_.template as<std::uint64_t>() + number});
            titles_.push_back(network_->titleOf(number));
        }
        layers_ = Layers();
    }

    std::string file_;
    std::string refusal_;
    std::shared_ptr<const Network> network_;
    std::vector<int> places_;
    std::vector<LayerCall> calls_;
    std::vector<std::string> titles_;
    Layers layers_;
    int shown_ = -1;
    int framesKnown_ = 0;
    bool isLedIn_ = false;
    typename Runner::Buffer weights_;
    typename Runner::Buffer values_;
    typename Runner::Buffer times_;
    std::array<typename Runner::Buffer, 2> cells_; // These are for this frame, and for the one before it.
    typename Runner::Buffer likenesses_;
    typename Runner::Buffer widened_;
};

} // namespace kernelcam
