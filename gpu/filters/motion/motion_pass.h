#pragma once

#include "core/error.h"
#include "filters/ingest/ingest.h"
#include "filters/motion/fgd.h"
#include "filters/motion/gmg.h"
#include "filters/motion/mixture_model.h"
#include "filters/motion/mog.h"
#include "filters/motion/mog2.h"

// Each engine supplies paintFromColours(runner, size, source, levels, method), which fills `levels`
// with method.levelOf(x, y, colour).
namespace kernelcam {

template <typename Runner> class MotionPass final : public Pass {
public:
    void run(const Job& job) override
    {
        const Runner runner(job);
        prepare(job);
        const bool isLeadIn = job.continuity == Continuity::LeadIn;
        const Sight sight{job.settings, job.input(sourceView), job.size, learnt_,
                          job.continuity != Continuity::Repeat || learnt_ == 0};
        if (isLeadIn && learnt_ > 0)
            model_->leadIn(runner, sight);
        if (isLeadIn)
            return;
        const Target mask = job.output(maskView);
        const Target background = job.output(backgroundView);
        if (!model_) {
            paintBlack<std::uint8_t>(runner, job.size, mask);
            paintBlack<Colour>(runner, job.size, background);
            return;
        }
        const bool counts = isPatient(job.settings) || job.wantsReadouts;
        if (model_->refines() || job.settings.isOn(motionCleanup) || counts)
            classifyAndEdit(runner, sight, mask, counts);
        else
            model_->classify(runner, sight, mask);
        if (background)
            model_->paintBackground(runner, sight, background);
        learnt_ += sight.teaches ? 1 : 0;
    }

    void report(const Job& job, Report& report) override
    {
        if (!model_) {
            report.readouts.push_back({&maskView, refusal_, true});
            return;
        }
        if (!job.wantsReadouts)
            return;
        if (const std::int64_t training = model_->trainingFrames(job.settings); learnt_ <= training)
            report.readouts.push_back(
                {&maskView, "learning, " + std::to_string(learnt_) + " of " + std::to_string(training)});
        const long tenths = std::lround(1000.0 * Runner(job).read(moving_.template as<int>()) /
                                        job.size.width / job.size.height);
        report.readouts.push_back(
            {&maskView, std::to_string(tenths / 10) + "." + std::to_string(tenths % 10) + "% moving"});
    }

    template <typename Pixel> static void paintBlack(const Runner& runner, Size size, const Target& target)
    {
        if (target)
            runner.paint(size, target, [] KERNELCAM_SHARED(int, int) { return Pixel{}; });
    }

private:
    // All that a model cannot outlive a change of.
    struct Shape {
        MotionMethod method = MotionMethod::Mog2;
        Size size{};
        Orientation orientation{};
        std::array<int, 3> histograms{};

        bool operator==(const Shape&) const = default;
    };

    void prepare(const Job& job)
    {
        const Settings& settings = job.settings;
        Shape shape{settings.choice<MotionMethod>(motionMethod), job.size, Orientation::from(settings)};
        if (shape.method == MotionMethod::Gmg)
            shape.histograms = {settings.whole(gmgTraining), settings.whole(gmgLevels),
                                settings.whole(gmgEntries)};
        const bool isFresh = job.continuity == Continuity::Fresh;
        if (std::exchange(shape_, shape) != shape || (isFresh && !model_))
            makeModel(settings);
        if (isFresh)
            learnt_ = 0;
    }

    void makeModel(const Settings& settings)
    {
        const Size size = shape_.size;
        memory_ = {};
        learnt_ = 0;
        switch (shape_.method) {
        case MotionMethod::Mog2: model_ = std::make_unique<MixtureModel<Runner, Mog2>>(size); break;
        case MotionMethod::Mog: model_ = std::make_unique<MixtureModel<Runner, Mog>>(size); break;
        case MotionMethod::Gmg: model_ = std::make_unique<GmgModel<Runner>>(size, settings); break;
        case MotionMethod::Fgd: model_ = std::make_unique<FgdModel<Runner>>(size); break;
        }
        Shelf measure(nullptr, PixelIndex(size));
        model_->takeMemory(measure);
        const std::size_t bytes = measure.used();
        const std::size_t room = roomForModel(Runner::Buffer::spareBytes());
        if (bytes > room || !memory_.tryResize(bytes)) {
            refusal_ =
                explainRefusal(settings, size, bytes, bytes > room ? std::optional(room) : std::nullopt);
            model_.reset();
            return;
        }
        Shelf shelf(memory_.template as<std::uint8_t>(), PixelIndex(size));
        model_->takeMemory(shelf);
    }

    void classifyAndEdit(const Runner& runner, const Sight& sight, const Target& mask, bool counts)
    {
        const Settings& settings = sight.settings;
        const Plane levels = levels_.plane(sight.size, PixelFormat::Grey);
        model_->classify(runner, sight, {levels});
        editor_.load(runner, levels, sight.size);
        model_->refine(runner, sight, levels, editor_);
        if (settings.isOn(motionCleanup)) {
            editor_.median(runner, settings.whole(motionDespeckle));
            editor_.close(runner, settings.whole(motionClosing));
            if (settings.isOn(motionHoles))
                editor_.fillHoles(runner);
            editor_.dropSmallerThan(runner, settings.whole(motionArea), BlobMeasure::Pixels);
        }
        if (mask)
            unpackBits(runner, editor_.mask(), mask, model_->refines() ? Plane{} : levels);

        if (!counts)
            return;
        moving_.resize(sizeof(int));
        auto* moving = moving_.template as<int>();
        runner.clear(moving, sizeof(int));
        countBits(runner, editor_.mask(), moving);
        model_->review(runner, sight, editor_, moving);
    }

    Shape shape_;
    std::unique_ptr<Model<Runner>> model_; // Null if it was refused.
    std::string refusal_;
    std::int64_t learnt_ = 0;
    typename Runner::Buffer memory_;
    typename Runner::Buffer levels_;
    typename Runner::Buffer moving_;
    MaskEditor<Runner> editor_;
};

} // namespace kernelcam
