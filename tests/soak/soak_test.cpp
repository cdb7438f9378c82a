#include "chain/dependencies.h"
#include "chain/preset.h"
#include "cli/commands.h"
#include "filters/blobs/blobs.h"
#include "soak/usage.h"
#include "soak/visitor.h"
#include "support/sound_server.h"

#include <QtTest/qtestsystem.h>
#include <fmt/format.h>
#include <opencv2/imgcodecs.hpp>

// It runs until both SOAK_SECONDS and SOAK_FRAMES are reached. SOAK_SEED picks the visitor's
// actions, and SOAK_MODE the sources' size and rate.
namespace kernelcam::test {
namespace {

namespace fs = std::filesystem;

std::string chosen(const char* name, const char* otherwise)
{
    const char* text = std::getenv(name);
    return text != nullptr ? text : otherwise;
}

class Soak : public Sandbox {
protected:
    // The screen must come to show the present settings and views, for the frame that it names.
    void expectFreshPicture(DrivenWindow& driven)
    {
        Pipeline& pipeline = driven.studio().pipeline();
        const SharedResult before = driven.shown();
        pipeline.repeat();
        const SharedResult result = driven.shown([&](const Result& shown) {
            // Flow may have its resolution lowered, and a take changes both as it plays.
            const bool mayDiffer = shown.frame.recorded || !shown.loweredSteps.empty();
            return &shown != before.get() &&
                   (mayDiffer || ChainViews{shown.chain, shown.visible} == driven.studio().onScreen());
        });

        // A step that is not ready, or that has refused its settings, has no picture to compare.
        if (result->output.firstThatIs(StepState::Pending) != nullptr ||
            result->output.firstRefusal() != nullptr)
            return;
        Engine engine({.backend = Backend::Cpu});
        for (const auto& [view, image] : result->output.views) {
            // A new engine has neither a kernel's last result, nor the tracks that trails and coasting draw.
            const auto drawsOnItsPast = [](const StepPass& made) {
                const Settings& settings = made.step->settings;
                return made.step->filter->code != nullptr ||
                       (made.step->filter->name == "blobs" &&
                        (settings.number(blobsTrail) > 0 || settings.isOn(blobsCoast)));
            };
            if (std::ranges::none_of(passesBehind(result->chain, {view}), drawsOnItsPast) &&
                memoryBehind(result->chain, {view}) == Memory::None) {
                const Request again{.frame = result->frame.image,
                                    .wanted = {result->chain, {view}},
                                    .pictures = &result->pictures};
                ASSERT_TRUE(samePixels(image, engine.process(again).views[0].image))
                    << view << " of\n"
                    << formatPreset(result->chain, {});
                ++comparisons_;
            }
        }
    }

    static void expectRunningPicture(DrivenWindow& driven)
    {
        const SourceStatus status = driven.studio().pipeline().sourceStatus();
        if (status.state != SourceState::Playing || status.paused)
            return;
        const auto now = driven.clock().now();
        driven.shown([&](const Result& shown) {
            const SourceStatus later = driven.studio().pipeline().sourceStatus();
            return shown.frame.arrivedAt > now || later.state != SourceState::Playing;
        });
    }

    // They are deleted as it goes, so that a long run needs no large disk.
    void expectEveryFilePlays()
    {
        std::error_code none;
        for (const fs::path& file : std::vector<fs::path>(fs::directory_iterator("Videos", none), {})) {
            const bool isTable = file.extension() == ".csv";
            EXPECT_TRUE(isTable ? textOf(file).ends_with('\n') : framesIn(file) > 0) << file;
            fs::remove(file);
            ++(isTable ? tables_ : recordings_);
        }
        for (const fs::path& file : std::vector<fs::path>(fs::directory_iterator("Pictures", none), {})) {
            EXPECT_FALSE(cv::imread(file).empty()) << file;
            fs::remove(file);
            ++snapshots_;
        }
    }

    int recordings_ = 0;
    int snapshots_ = 0;
    int tables_ = 0;
    std::size_t comparisons_ = 0;
};

// Returns the least value in some rounds, since a pool or a thread may be about to be released.
double leastOf(std::span<const Usage> rounds, const std::string& name)
{
    return std::ranges::min(rounds, {}, [&](const Usage& usage) { return usage.at(name); }).at(name);
}

TEST_F(Soak, AVisitorTriesEverythingAndNothingBreaksOrGrows)
{
    const double seconds = std::stod(chosen("SOAK_SECONDS", "30"));
    const std::uint64_t frames = std::stoull(chosen("SOAK_FRAMES", "0"));
    const std::string mode = chosen("SOAK_MODE", "64x48@1000");
    const std::string footage =
        "process scene:motion --mode " + mode + " --frames 200 --views source -o clip.mp4 --take take.mkv";
    ASSERT_EQ(runProcess(parseCommandLine(words(footage)).value_or(CommandLine{})), exitDone);

    std::optional<SoundServer> soundServer;
    ASSERT_TRUE(SoundServer::isUnpacked() || !isRequired("tools")) << "There are no sound servers.";
    if (SoundServer::isUnpacked())
        soundServer.emplace("pipewire");
    else
        fmt::print("There are no sound servers here, so the microphone will be missing.\n");

    DrivenWindow driven("scene:demo --history 32 --mode " + mode, "auto");
    driven.studio().store().change([](SavedState& state) { state.recording.videosFolder = "Videos"; });
    driven.studio().store().change([](SavedState& state) { state.recording.picturesFolder = "Pictures"; });
    driven.shown(); // The checks need a picture, and the first action may be to open a broken file.
    Visitor visitor(driven, std::stoul(chosen("SOAK_SEED", "1")), parseMode(mode).size,
                    static_cast<unsigned>(parseMode(mode).fps));
    const auto processed = [&] {
        return driven.studio().pipeline().statistics().snapshot()[Stage::Pipeline].passed;
    };

    // On a busy computer, a take is right to stop rather than skip a frame.
    bool takeFellBehind = false;
    const QObject listener;
    QObject::connect(&driven.studio().notices(), &Notices::told, &listener, [&](const Notice& notice) {
        takeFellBehind |= notice.text.find("a take skips no frames") != std::string::npos;
    });

    constexpr std::size_t fewestRounds = 6;
    std::vector<Usage> rounds;
    for (const auto start = SteadyClock::now();
         rounds.size() < fewestRounds || millisecondsSince(start) < 1000 * seconds || processed() < frames;) {
        for (int step = 0; step < 80 && !HasFailure(); ++step) {
            SCOPED_TRACE(fmt::format("round {}, step {}: {}", rounds.size(), step, visitor.act()));
            QTest::qWait(30); // The visitor works in real time, so that its actions meet frames at random.
            if (step % 4 == 0) {
                EXPECT_NO_THROW(expectRunningPicture(driven));
                EXPECT_NO_THROW(expectFreshPicture(driven));
            }
        }
        ASSERT_FALSE(HasFailure());
        visitor.tidyUp();
        expectEveryFilePlays();
        const SharedResult tidy = driven.shown([](const Result& shown) {
            return shown.frame.source->name == "scene:demo" && shown.frame.time > 0.5 &&
                   !shown.output.engine->gpuStarting;
        });
        ASSERT_TRUE(tidy->output.engine->onGpu || !isRequired("gpu")) << tidy->output.engine->fallbackReason;
        rounds.push_back(currentUsage(tidy->output.engine->onGpu));
        fmt::print("{:.0f} s, {} frames on {}", millisecondsSince(start) / 1000, processed(),
                   tidy->output.engine->backendName());
        for (const auto& [name, amount] : rounds.back())
            fmt::print(", {} {:.4g}", name, amount);
        fmt::print("\n");
        std::fflush(stdout);
        ASSERT_FALSE(HasFailure());
        ASSERT_TRUE(takeFellBehind || !driven.studio().recordings().anyFailed());
    }

    fmt::print("{} recordings, {} tables and {} snapshots were read back\n", recordings_, tables_,
               snapshots_);
    fmt::print("{} views were compared with a second engine's\n", comparisons_);
    EXPECT_GE(comparisons_, 5 * rounds.size());
    EXPECT_GT(recordings_, 0);
    EXPECT_GT(snapshots_, 0);

    // The first third warms up. Undo's 500 steps and Qt's caches take about 30 rounds to fill, so a run
    // that is still filling them can only show a large leak of memory.
    const std::size_t third = rounds.size() / 3;
    const bool isWarm = third >= 30;
    Usage limits{{"pinned", 4}, {"device", 4}, {"threads", 0}, {"descriptors", 0}, {"children", 0}};
    if (!isSanitized) // A sanitizer holds freed memory back, and LeakSanitizer judges instead.
        limits.insert({{"resident", isWarm ? 24 : 96}, {"heap", isWarm ? 4 : 16}});
    for (auto& [name, limit] : limits)
        limit += leastOf(std::span(rounds).subspan(third, third), name);

    // Pools keep their pictures for some seconds, and a compiler may still be running. A leak never goes.
    const auto lastUsage = [&](const std::string& name) {
        return leastOf(std::span(rounds).last(third), name);
    };
    const bool isOnGpu = driven.shown()->output.engine->onGpu;
    DrivenWindow::until([&] {
        rounds.back() = currentUsage(isOnGpu);
        return std::ranges::all_of(limits,
                                   [&](const auto& limit) { return lastUsage(limit.first) <= limit.second; });
    });
    for (const auto& [name, limit] : limits)
        EXPECT_LE(lastUsage(name), limit) << name;
}

} // namespace
} // namespace kernelcam::test
