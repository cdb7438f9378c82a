#pragma once

#include "filters/motion/fgd.h"
#include "filters/motion/gmg.h"
#include "filters/motion/mixture_model.h"
#include "filters/motion/mog.h"
#include "filters/motion/mog2.h"
#include "filters/motion/steadier.h"

// Each engine supplies paintFromColours(runner, size, source, levels, method), which fills `levels`
// with method.levelOf(x, y, colour).
namespace kernelcam {

template <PassRunner Runner> class MotionPass final : public Pass {
public:
    void run(const Job& job) override
    {
        const Runner runner(job);
        prepare(job);
        const bool isLeadIn = job.continuity == Continuity::LeadIn;
        const ModelFrame frame{job.settings, job.input(), job.size, learnt_,
                               job.continuity != Continuity::Repeat || learnt_ == 0};
        if (isLeadIn && learnt_ > 0)
            model_->leadIn(runner, frame);
        if (isLeadIn)
            return;
        const Target mask = job.output(maskView);
        const Target background = job.output(backgroundView);
        if (!model_) {
            paintBlack<std::uint8_t>(runner, job.size, mask);
            paintBlack<Colour>(runner, job.size, background);
            return;
        }
        const bool counts = isPatient(job.settings) || job.wantsReadings;
        shift_ = {};
        if (isSteadied(job.settings))
            classifySteadied(runner, frame, mask, counts);
        else if (model_->refines() || job.settings.isOn(motionCleanup) || counts)
            classifyAndEdit(runner, frame, mask, counts);
        else
            model_->classify(runner, frame, mask);
        if (background)
            model_->paintBackground(runner, frame, background);
        learnt_ += frame.teaches ? 1 : 0;
    }

    void report(const Job& job, Report& report) override
    {
        if (!model_) {
            report.status = StepStatus::refused(refusal_);
            return;
        }
        if (const std::int64_t training = model_->trainingFrames(job.settings); learnt_ <= training)
            report.status = {StepState::Learning, learnt_, training};
        const Runner runner(job);
        if (job.wantsReadings) {
            const double moving = runner.read(moving_.template as<int>());
            report.readings.push_back({&movingShare, 100 * moving / job.size.width / job.size.height});
        }
        if (shift_ != Point{}) {
            report.readings.push_back({&cameraShift, std::hypot(shift_.x, shift_.y)});
            report.notes.emplace_back(
                "The camera has moved, and the motion step has not counted that as motion.");
        }
        if (framesInNewLight_ < 30) {
            report.readings.push_back({&lightChange, 1.0 * framesInNewLight_});
            report.notes.emplace_back(
                "The light has jumped, and the motion step has not counted that as motion.");
        }
        if (job.probe)
            report.probed = modesAt(runner, *job.probe);
    }

    void copyModelFrom(const Pass& pass, const Job& job) override
    {
        const auto& other = static_cast<const MotionPass&>(pass);
        if (!other.model_ || other.shape_ != shapeFor(job))
            return;
        shape_ = other.shape_;
        model_ = other.model_->copy();
        const std::size_t bytes = allocate(job.settings);
        if (model_) {
            Runner(job).copy(memory_.template as<void>(), other.memory_.template as<void>(), bytes);
            learnt_ = other.learnt_;
        }
    }

    template <typename Pixel> static void paintBlack(const Runner& runner, Size size, const Target& target)
    {
        if (target)
            runner.paint(size, target, [] KERNELCAM_SHARED(int, int) { return Pixel{}; });
    }

private:
    // The model restarts when any of these changes.
    struct Shape {
        MotionMethod method = MotionMethod::Mog2;
        Size size{};
        std::array<int, 3> histograms{};

        bool operator==(const Shape&) const = default;
    };

    static Shape shapeFor(const Job& job)
    {
        const Settings& settings = job.settings;
        Shape shape{settings.choice<MotionMethod>(motionMethod), job.size};
        if (shape.method == MotionMethod::Gmg)
            shape.histograms = {settings.whole(gmgTraining), settings.whole(gmgLevels),
                                settings.whole(gmgEntries)};
        return shape;
    }

    void prepare(const Job& job)
    {
        const Shape shape = shapeFor(job);
        const bool isFresh = job.continuity == Continuity::Fresh;
        if (std::exchange(shape_, shape) != shape || (isFresh && !model_))
            makeModel(job.settings);
        if (isFresh)
            learnt_ = 0;
        if (learnt_ == 0 || !isSteadied(job.settings)) {
            steadier_.forget();
            framesInNewLight_ = INT32_MAX;
        }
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
        allocate(settings);
    }

    // Gives the model its memory, or refuses it. Returns how many bytes it needs.
    std::size_t allocate(const Settings& settings)
    {
        const Size size = shape_.size;
        Arena measure(nullptr, PixelIndex(size));
        model_->takeMemory(measure);
        const std::size_t bytes = measure.used();
        const std::size_t room = roomForModel(Runner::Buffer::spareBytes());
        if (bytes > room || !memory_.tryResize(bytes)) {
            refusal_ =
                explainRefusal(settings, size, bytes, bytes > room ? std::optional(room) : std::nullopt);
            model_.reset();
            return bytes;
        }
        Arena arena(memory_.template as<std::uint8_t>(), PixelIndex(size));
        model_->takeMemory(arena);
        return bytes;
    }

    std::vector<float> modesAt(const Runner& runner, Point at)
    {
        probed_.resize(sizeof(ProbedModes));
        const bool isInside = at.x >= 0 && at.y >= 0 && at.x < shape_.size.width && at.y < shape_.size.height;
        if (!isInside || !model_->probe(runner, at, probed_.template as<ProbedModes>()))
            return {};
        const ProbedModes modes = runner.read(probed_.template as<ProbedModes>());
        return {modes.values.begin(), modes.values.begin() + modes.count * ProbedModes::fields};
    }

    void classifySteadied(const Runner& runner, ModelFrame frame, const Target& mask, bool counts)
    {
        const auto verdict =
            steadier_.hasBackground() ? steadier_.judge(runner, frame) : typename Steadier<Runner>::Verdict();
        shift_ = verdict.shift;
        if (shift_ != Point{})
            frame.source = steadier_.aligned(runner, frame, shift_);
        if (frame.teaches && framesInNewLight_ < INT32_MAX)
            ++framesInNewLight_;
        if (verdict.isLightNew && frame.teaches) {
            // The model goes on as one that is young, but old enough to be patient with things.
            constexpr int ageInNewLight = 30;
            const Plane scene = steadier_.relit(runner, frame, verdict, things_);
            model_->classify(runner, {frame.settings, scene, frame.size, 0, true},
                             {levels_.plane(frame.size, PixelFormat::Grey)});
            frame.learnt = learnt_ = ageInNewLight;
            framesInNewLight_ = 0;
        }
        // The first frame has nothing to be compared with, and nor has one from before the light changed.
        const bool isBlank = frame.learnt == 0 || (verdict.isLightNew && !frame.teaches);
        // The next few masks are needed to find the ghosts, and so still have them.
        const bool hasGhosts = learnsCarefully(frame.settings) && frame.learnt < 5;
        const bool isMoved = mask && shift_ != Point{};
        const Target own = isMoved ? Target{unmoved_.plane(frame.size, PixelFormat::Grey)} : mask;
        classifyAndEdit(runner, frame, own, counts, isBlank);
        if (frame.teaches) {
            things_ = BitMask::in(thingsMemory_, frame.size);
            runner.copy(things_.words, editor_.mask().words, things_.byteCount());
        }
        if (hasGhosts)
            paintBlack<std::uint8_t>(runner, frame.size, mask);
        else if (isMoved)
            Steadier<Runner>::moveToFrame(runner, own.work, frame.size, shift_, mask);
        if (!steadier_.hasBackground() ||
            (frame.teaches && (frame.learnt < 8 || frame.learnt % 16 == 0 || verdict.isLightNew)))
            model_->paintBackground(runner, frame, {steadier_.backgroundPlane(frame.size)});
    }

    void classifyAndEdit(const Runner& runner, const ModelFrame& frame, const Target& mask, bool counts,
                         bool isBlank = false)
    {
        const Settings& settings = frame.settings;
        const Plane levels = levels_.plane(frame.size, PixelFormat::Grey);
        model_->classify(runner, frame, {levels});
        if (isBlank)
            paintBlack<std::uint8_t>(runner, frame.size, {levels});
        editor_.load(runner, levels, frame.size);
        model_->refine(runner, frame, levels, editor_);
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
        model_->review(runner, frame, editor_, moving);
    }

    Shape shape_;
    std::unique_ptr<Model<Runner>> model_; // This is null if the model was refused.
    std::string refusal_;
    std::int64_t learnt_ = 0;
    typename Runner::Buffer memory_;
    typename Runner::Buffer levels_;
    typename Runner::Buffer moving_;
    typename Runner::Buffer probed_;
    MaskEditor<Runner> editor_;
    Steadier<Runner> steadier_;
    typename Runner::Buffer unmoved_;
    typename Runner::Buffer thingsMemory_;
    BitMask things_{}; // This is the mask of the last frame that was learnt from.
    Point shift_{};
    int framesInNewLight_ = INT32_MAX;
};

} // namespace kernelcam
