
#include "chain/preset_store.h"
#include "every_engine.h"
#include "filters/motion/motion.h"
#include "oracle.h"
#include "support/pixels.h"
#include "support/test_data.h"

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <opencv2/bgsegm.hpp>
#include <opencv2/imgproc.hpp>
#include <opencv2/videoio.hpp>

namespace kernelcam::test {
namespace {

using testing::HasSubstr;

// A noisy scene, with a lamp that flickers, a shadow, and boxes that come and go.
cv::Mat busyFrame(cv::Size size, int number)
{
    cv::RNG random(1);
    cv::Mat frame(size, CV_8UC3);
    random.fill(frame, cv::RNG::UNIFORM, 40, 220);
    const cv::Rect all({}, size);
    frame(all & cv::Rect(number * 3 % size.width, 0, 9, size.height)) *= 0.7;
    random = cv::RNG(number / 4 + 2);
    for (int box = 0; box < 3; ++box) {
        const cv::Rect place(random.uniform(0, size.width), random.uniform(0, size.height),
                             size.width / 3 + 1, size.height / 3 + 1);
        frame(all & place) =
            cv::Scalar(random.uniform(0, 4) * 85, random.uniform(0, 4) * 85, 255 * (number % 2));
    }
    cv::Mat noise(size, CV_8UC3);
    cv::RNG(number + 99).fill(noise, cv::RNG::UNIFORM, 0, 7);
    return frame + noise;
}

std::string readoutsOf(const Output& output)
{
    std::string text;
    for (const StepReport& report : output.steps) {
        const auto& [state, learnt, toLearn, reason] = report.status;
        text += state == StepState::Learning ? fmt::format("learning, {} of {}; ", learnt, toLearn) : reason;
        for (const Reading& reading : report.readings)
            text += fmt::format(fmt::runtime(reading.quantity->wording), reading.value) + "; ";
    }
    return text;
}

class Motion : public EveryEngine {
protected:
    cv::Mat maskOf(const cv::Mat& frame, const Chain& chain, Continuity continuity = Continuity::Next)
    {
        return pixelsOf(feed(frame, chain, {"mask"}, continuity).views[0].image);
    }

    // Returns the share of mask pixels that differ from the oracle's, over frames that end with an empty one.
    template <typename Frames>
    double disagreement(const Chain& chain, cv::BackgroundSubtractor& oracle, double rate, Frames frames)
    {
        double differing = 0;
        double total = 0;
        for (int number = 0;; ++number) {
            const cv::Mat frame = frames(number);
            if (frame.empty())
                return differing / total;
            cv::Mat expected;
            oracle.apply(frame, expected, rate);
            differing += cv::countNonZero(
                maskOf(frame, chain, number == 0 ? Continuity::Fresh : Continuity::Next) != expected);
            total += static_cast<double>(frame.total());
        }
    }

    // Has a frozen model find exactly this mask, and gives a view of what is then made of it.
    cv::Mat cleaned(const cv::Mat& mask, std::vector<std::string> assignments,
                    const std::string& view = "mask")
    {
        assignments.insert(assignments.begin(),
                           {"motion.learning_rate=0", "motion.cleanup=true", "motion.despeckle=0",
                            "motion.closing=0", "motion.fill_holes=false", "motion.min_area=0"});
        feed(cv::Mat::zeros(mask.size(), CV_8U), chainOf(assignments), {view}, Continuity::Fresh);
        return pixelsOf(feed(mask, chainOf(assignments), {view}).views[0].image);
    }
};

auto busyFrames(cv::Size size, int count)
{
    return [=](int number) { return number < count ? busyFrame(size, number) : cv::Mat(); };
}

cv::Ptr<cv::BackgroundSubtractor> gmgThatHasForgottenItsTraining(cv::Size size, int entries, int smoothing)
{
    const auto oracle = cv::bgsegm::createBackgroundSubtractorGMG(1);
    oracle->setMaxFeatures(entries);
    oracle->setSmoothingRadius(smoothing);
    cv::Mat mask;
    oracle->apply(cv::Mat::zeros(size, CV_8UC3), mask);
    return oracle;
}

TEST_P(Motion, MogAndMog2EqualOpenCvAtAwkwardSizes)
{
    for (const cv::Size size : {cv::Size(1, 1), {33, 17}, {259, 35}}) {
        for (const double rate : {-1.0, 0.05, 0.0, 1.0}) {
            SCOPED_TRACE(fmt::format("{}x{} at rate {}", size.width, size.height, rate));
            const std::string set = "motion.learning_rate=" + (rate < 0 ? "auto" : fmt::format("{}", rate));
            const int frames = rate == 0 || rate == 1 ? 5 : 90;
            // At the automatic rate, weights often add up to exactly the threshold, where rounding decides.
            EXPECT_LE(disagreement(chainOf({set}), *cv::createBackgroundSubtractorMOG2(), rate,
                                   busyFrames(size, frames)),
                      openCvFusesArithmetic && rate < 0 ? 0.02 : 1e-4);
            EXPECT_LE(disagreement(chainOf({set, "motion.method=mog"}),
                                   *cv::bgsegm::createBackgroundSubtractorMOG(), rate,
                                   busyFrames(size, frames)),
                      1e-4);
        }
    }
}

TEST_P(Motion, EachParameterMeansWhatOpenCvsDoes)
{
    const auto frames = busyFrames({70, 40}, 90);
    const auto mog2 = cv::createBackgroundSubtractorMOG2(30, 25);
    mog2->setVarThresholdGen(12);
    mog2->setBackgroundRatio(0.7);
    mog2->setVarMin(9);
    mog2->setNMixtures(3);
    mog2->setShadowThreshold(0.72);
    const Chain tuned = chainOf({"mog2.history=30", "mog2.threshold=25", "mog2.match_threshold=12",
                                 "mog2.background_ratio=0.7", "mog2.min_variance=9", "mog2.modes=3",
                                 "mog2.shadow_threshold=0.72"});
    EXPECT_LE(disagreement(tuned, *mog2, -1, frames), 1e-4);
    cv::Mat background;
    mog2->getBackgroundImage(background);
    EXPECT_TRUE(sameImage(pixelsOf(feed(frames(0), tuned, {"background"}, Continuity::Repeat).views[0].image),
                          background, 1));

    EXPECT_LE(disagreement(chainOf({"mog2.shadows=false"}),
                           *cv::createBackgroundSubtractorMOG2(500, 16, false), -1, frames),
              1e-4);
    EXPECT_LE(disagreement(chainOf({"motion.method=mog", "mog.history=20", "mog.modes=2",
                                    "mog.background_ratio=0.5", "mog.noise=4"}),
                           *cv::bgsegm::createBackgroundSubtractorMOG(20, 2, 0.5, 4), -1, frames),
              1e-4);
}

TEST_P(Motion, UntrainedGmgEqualsOpenCvsWhichForgetsItsTraining)
{
    // At the highest rate the common fading is folded into the weights several times.
    for (const auto& [entries, smoothing, rate] : {std::tuple{64, 7, 0.025}, {4, 0, 0.025}, {64, 3, 0.6}}) {
        const Chain chain = chainOf(
            {"motion.method=gmg", "gmg.training_frames=0", fmt::format("gmg.entries={}", entries),
             fmt::format("gmg.smoothing={}", smoothing), fmt::format("motion.learning_rate={}", rate)});
        EXPECT_LE(disagreement(chain, *gmgThatHasForgottenItsTraining({67, 35}, entries, smoothing), rate,
                               busyFrames({67, 35}, 160)),
                  1e-4)
            << entries;
    }
}

TEST_P(Motion, MasksOfRealFootageEqualOpenCvs)
{
    SKIP_WITHOUT_TEST_DATA();
    const auto footage = [] {
        return [video = cv::VideoCapture(testData("vtest.avi"))](int) mutable {
            cv::Mat frame;
            video >> frame;
            return frame;
        };
    };
    EXPECT_LE(disagreement({}, *cv::createBackgroundSubtractorMOG2(), -1, footage()), 1e-4);
    EXPECT_LE(disagreement(chainOf({"motion.method=mog"}), *cv::bgsegm::createBackgroundSubtractorMOG(), -1,
                           footage()),
              1e-4);
    EXPECT_LE(disagreement(chainOf({"motion.method=gmg", "gmg.training_frames=0"}),
                           *gmgThatHasForgottenItsTraining({768, 576}, 64, 7), -1, footage()),
              1e-4);
}

TEST_P(Motion, GmgKeepsItsTrainingAndCountsIt)
{
    const Chain chain = chainOf({"motion.method=gmg", "gmg.training_frames=10"});
    const Views views{"mask", "background"};
    cv::Mat frame(40, 50, CV_8UC3, cv::Scalar(20, 100, 200));
    for (int number = 1; number <= 12; ++number) {
        const Output output =
            engine().process({.frame = pooled(frame), .wanted = {chain, views}, .wantsReadings = true});
        EXPECT_EQ(cv::countNonZero(pixelsOf(output.views[0].image)), 0) << number;
        EXPECT_EQ(readoutsOf(output),
                  (number <= 10 ? fmt::format("learning, {} of 10; ", number) : "") + "0.0% moving; ");
        EXPECT_TRUE(sameImage(pixelsOf(output.views[1].image), frame, 8)); // The tolerance is half a bin.
    }
    frame.colRange(0, 20) = 255;
    EXPECT_EQ(readoutsOf(engine().process(
                  {.frame = pooled(frame), .wanted = {chain, views}, .wantsReadings = true})),
              "40.0% moving; ");
}

TEST_P(Motion, AThingThatStopsFadesAfterEachMethodsOwnTime)
{
    cv::Mat still(32, 32, CV_8UC3, cv::Scalar(60, 90, 70));
    cv::Mat withBox = still.clone();
    withBox({10, 10, 12, 12}) = cv::Scalar(240, 220, 250);
    for (const auto& [method, frames] : {std::pair{"mog", 76}, {"mog2", 55}, {"gmg", 3}, {"fgd", 232}}) {
        const Chain chain = chainOf({fmt::format("motion.method={}", method), "gmg.smoothing=0"});
        for (int number = 0; number < 600; ++number) {
            const cv::Mat mask = maskOf(still, chain);
            ASSERT_TRUE(number == 0 || cv::countNonZero(mask) == 0) << method << " at " << number;
        }
        int seen = 0;
        while (seen < 1000 && cv::countNonZero(maskOf(withBox, chain)) == 144)
            ++seen;
        EXPECT_EQ(seen, frames) << method;
        EXPECT_EQ(cv::countNonZero(maskOf(withBox, chain)), 0) << method;
    }
}

TEST_P(Motion, PatienceKeepsAThingButNotTheGapThatOneLeaves)
{
    const cv::Mat empty(40, 60, CV_8UC3, cv::Scalar(60, 90, 70));
    cv::Mat before = empty.clone();
    cv::Mat after = empty.clone();
    before({8, 10, 12, 12}) = cv::Scalar(240, 220, 250);
    after({40, 10, 12, 12}) = cv::Scalar(240, 220, 250);
    const Chain chain = chainOf({"motion.patience=10", "mog2.shadows=false"});
    cv::Mat mask;
    for (int number = 0; number < 600; ++number)
        mask = maskOf(number < 300 ? before : after, chain);
    EXPECT_EQ(cv::countNonZero(mask({40, 10, 12, 12})), 144);
    EXPECT_EQ(cv::countNonZero(mask), 144);
    for (int number = 0; number < 300; ++number)
        mask = maskOf(after, chain);
    EXPECT_EQ(cv::countNonZero(mask), 0);
}

TEST_P(Motion, ThePresetLetsAPatchOfSunFadeAndKeepsAThingThatStandsStill)
{
    cv::Mat room(60, 120, CV_8UC3);
    cv::RNG(3).fill(room, cv::RNG::UNIFORM, 50, 130);
    cv::GaussianBlur(room, room, {}, 1);
    const cv::Rect patch(10, 15, 40, 30);
    const cv::Rect person(75, 10, 20, 40);
    cv::Mat later = room.clone();
    later(patch) *= 1.6;
    later(person) = cv::Scalar(200, 60, 150);

    const Chain chain = builtInPreset("motion").chain;
    for (int number = 0; number < 500; ++number)
        maskOf(room, chain);
    EXPECT_GT(cv::countNonZero(maskOf(later, chain)(patch)), patch.area() * 0.9);
    for (int number = 1; number < 400; ++number) {
        const cv::Mat mask = maskOf(later, chain) == 255;
        ASSERT_TRUE(number < 60 || cv::countNonZero(mask(patch)) == 0) << number;
        ASSERT_GT(cv::countNonZero(mask(person)), person.area() * 0.9) << number;
    }
}

TEST_P(Motion, EveryEngineAgreesWithTheCpuAndARepeatTeachesNothing)
{
    for (const std::string_view method : motionMethods) {
        const Chain chain = chainOf({fmt::format("motion.method={}", method), "gmg.training_frames=20",
                                     "motion.patience=5", "motion.cleanup=true"});
        const Views views = viewsNamed("mask,foreground,background,overlay");
        Engine undisturbed({.backend = Backend::Cpu});
        int moving = 0;
        for (int number = 0; number < 70; ++number) {
            const cv::Mat frame = busyFrame({131, 45}, number);
            const Output expected = undisturbed.process(pooled(frame), chain, views);
            for (const auto& [view, image] : feed(frame, chain, views).views)
                ASSERT_TRUE(sameImage(pixelsOf(image), pixelsOf(*expected.find(view))))
                    << method << " " << view << " at " << number;
            moving += cv::countNonZero(pixelsOf(expected.views[0].image) == 255);
            feed(busyFrame({131, 45}, 500), chain, views, Continuity::LeadIn);
            feed(busyFrame({131, 45}, 600 + number), chain, views, Continuity::Repeat);
        }
        EXPECT_GT(moving, 131 * 45) << method;
    }
}

TEST_P(Motion, FourMethodsSideBySideEqualEachAlone)
{
    std::array<std::unique_ptr<Engine>, 4> alone;
    const Views views = viewsNamed("mask-mog2,mask-mog,mask-gmg,mask-fgd");
    for (int number = 0; number < 30; ++number) {
        const cv::Mat frame = busyFrame({64, 48}, number);
        const Output together = feed(frame, chainOf({"gmg.training_frames=5"}), views);
        for (const std::string& step : views)
            EXPECT_GT(together.reportOf(step)->ms, 0);
        for (std::size_t i = 0; i < alone.size(); ++i) {
            if (!alone[i])
                alone[i] = std::make_unique<Engine>(EngineOptions{.backend = Backend::Cpu});
            const Chain chain =
                chainOf({"gmg.training_frames=5", fmt::format("motion.method={}", motionMethods.at(i))});
            ASSERT_TRUE(samePixels(together.views[i].image,
                                   alone[i]->process(pooled(frame), chain, {"mask"}).views[0].image))
                << i;
        }
    }
}

TEST_P(Motion, EachStepOfCleaningUpEqualsOpenCvs)
{
    cv::RNG random(5);
    for (const Size size : awkwardSizes) {
        SCOPED_TRACE(fmt::format("{}x{}", size.width, size.height));
        cv::Mat noise(size.height, size.width, CV_8U);
        random.fill(noise, cv::RNG::UNIFORM, 0, 256);
        cv::blur(noise, noise, {random.uniform(1, 40), random.uniform(1, 3)});
        for (const cv::Mat mask : {noise > 128, noise > 136}) {
            const int side = 2 * random.uniform(1, 8) + 1;
            cv::Mat expected;
            cv::medianBlur(mask, expected, side);
            EXPECT_TRUE(sameImage(cleaned(mask, {fmt::format("motion.despeckle={}", side)}), expected))
                << side;
            cv::morphologyEx(mask, expected, cv::MORPH_CLOSE, cv::Mat::ones(side, side, CV_8U));
            EXPECT_TRUE(sameImage(cleaned(mask, {fmt::format("motion.closing={}", side)}), expected)) << side;

            cv::copyMakeBorder(mask, expected, 1, 1, 1, 1, cv::BORDER_CONSTANT);
            cv::floodFill(expected, {0, 0}, 1);
            EXPECT_TRUE(sameImage(cleaned(mask, {"motion.fill_holes=true"}),
                                  expected({1, 1, size.width, size.height}) != 1));

            cv::Mat_<int> labels;
            cv::Mat_<int> facts;
            cv::Mat centres;
            cv::connectedComponentsWithStats(mask, labels, facts, centres);
            labels.forEach([&](int& label, const int*) {
                label = facts(label, cv::CC_STAT_AREA) >= 2 * side ? label : 0;
            });
            EXPECT_TRUE(sameImage(cleaned(mask, {fmt::format("motion.min_area={}", 2 * side)}), labels != 0));
        }
    }
}

TEST_P(Motion, TheOverlayTintsEachBlobAndBoxesTheLargeOnes)
{
    cv::Mat mask = cv::Mat::zeros(60, 90, CV_8U);
    cv::circle(mask, {30, 20}, 10, 255, cv::FILLED);
    mask({80, 45, 10, 15}) = 255;
    mask({5, 50, 3, 3}) = 255;
    cv::Mat expected = cv::Mat::zeros(mask.size(), CV_8UC3);
    expected.setTo(cv::Scalar(175, 143, 255), mask);
    for (const cv::Rect box : {cv::Rect(19, 9, 23, 23), {79, 44, 12, 17}})
        cv::rectangle(expected, box, cv::Scalar(64, 255, 96));
    EXPECT_TRUE(sameImage(cleaned(mask, {}, "overlay"), expected));

    cv::cvtColor(mask, expected, cv::COLOR_GRAY2BGR);
    expected({5, 50, 3, 3}) = 0;
    EXPECT_TRUE(sameImage(cleaned(mask, {"motion.min_area=10"}, "foreground"), expected));
}

TEST_P(Motion, AModelThatIsTooLargeIsRefusedAndTheOtherViewsGoOn)
{
    setenv("KERNELCAM_MODEL_MIB", "20", 1);
    const cv::Mat frame = busyFrame({320, 240}, 0);
    const Output output =
        feed(frame, chainOf({"motion.method=fgd"}), viewsNamed("grey,mask,background,mask-mog2"));
    unsetenv("KERNELCAM_MODEL_MIB");
    EXPECT_THAT(readoutsOf(output), HasSubstr("The fgd model of a 320x240 picture needs 71 MiB, and there is "
                                              "room for 20. Use a smaller mode or the method mog2"));
    EXPECT_TRUE(sameImage(pixelsOf(output.views[0].image), expectedGrey(frame)));
    EXPECT_EQ(cv::norm(pixelsOf(output.views[1].image)) + cv::norm(pixelsOf(output.views[2].image)), 0);
    EXPECT_EQ(cv::countNonZero(pixelsOf(output.views[3].image) == shadowLevel), 320 * 240);
    EXPECT_EQ(readoutsOf(feed(frame, chainOf({"motion.method=fgd"}), {"mask"}, Continuity::Fresh)),
              "learning, 1 of 23; ");
}

TEST_P(Motion, ThePresetFindsTheCarsOnAHighway)
{
    SKIP_WITHOUT_TEST_DATA();
    const Chain chain = builtInPreset("motion").chain;
    cv::VideoCapture input(testData("motion/highway/input.mkv"));
    cv::VideoCapture labels(testData("motion/highway/truth.mkv"));
    double right = 0;
    double wrong = 0;
    cv::Mat frame;
    cv::Mat truth;
    for (int number = 0; input.read(frame) && labels.read(truth); ++number) {
        const cv::Mat found = maskOf(frame, chain) == 255;
        cv::extractChannel(truth, truth, 0);
        right += number < 469 ? 0 : cv::countNonZero(found & (truth == 255));
        wrong += number < 469 ? 0 : cv::countNonZero((found & (truth <= 50)) | (~found & (truth == 255)));
    }
    RecordProperty("F", fmt::format("{:.4f}", 2 * right / (2 * right + wrong)));
    EXPECT_GE(2 * right / (2 * right + wrong), 0.87);
}

INSTANTIATE_TEST_SUITE_P(On, Motion, testing::ValuesIn(everyVectorWidth()), EveryEngine::nameOf);

} // namespace
} // namespace kernelcam::test
