#include "chain/dependencies.h"
#include "chain/preset.h"
#include "every_engine.h"
#include "support/pixels.h"

#include <opencv2/imgproc.hpp>

namespace kernelcam::test {
namespace {

class StandIns : public EveryEngine {
protected:
    cv::Mat viewOf(const std::vector<std::string>& words, const std::string& view)
    {
        const Chain chain = chainOf(words);
        return pixelsOf(process(pooled(frame_), chain, chain.parseViews(view)).views.front().image);
    }

    cv::Mat grey() const
    {
        cv::Mat levels;
        cv::cvtColor(frame_, levels, cv::COLOR_BGR2GRAY);
        return levels;
    }

private:
    cv::Mat frame_ = [] {
        cv::Mat pixels(37, 61, CV_8UC3);
        cv::RNG(5).fill(pixels, cv::RNG::UNIFORM, 0, 256);
        return pixels;
    }();
};

INSTANTIATE_TEST_SUITE_P(On, StandIns, testing::ValuesIn(everyVectorWidth()), EveryEngine::nameOf);

TEST_P(StandIns, AStepThatTakesAStandardNameIsWhatTheOthersRead)
{
    cv::Mat median;
    cv::medianBlur(grey(), median, 3);
    const cv::Mat edges = viewOf({"+m=median:grey", "sobel.input=m"}, "sobel");
    for (const std::string name : {"blur", "blurred"}) {
        EXPECT_TRUE(sameImage(viewOf({"+" + name + "=median:grey"}, "blurred"), median)) << name;
        EXPECT_TRUE(sameImage(viewOf({"+" + name + "=median:grey"}, "sobel"), edges)) << name;
    }
    EXPECT_TRUE(sameImage(viewOf({"+blur=median:grey"}, "standard-blur"), viewOf({}, "blurred")));

    // Among its own inputs, a step's name means the standard step.
    EXPECT_TRUE(sameImage(viewOf({"+grey=median:grey"}, "grey"), median));
    EXPECT_TRUE(sameImage(viewOf({"+grey=median:grey", "blur.kind=none"}, "sobel"), edges));
    EXPECT_TRUE(sameImage(viewOf({"+sobel=median:sobel"}, "sobel"), viewOf({"+m=median:sobel"}, "m")));
    EXPECT_TRUE(sameImage(viewOf({"+sobel=median:grey"}, "gradient-x"), viewOf({}, "gradient-x")));
}

TEST(StandardSteps, EveryNameCanBeTakenSavedAndGivenBack)
{
    const Chain tuned = chainOf({"blur.sigma=3", "sobel.gain=2", "mog2.history=9", "mask-gmg.input=grey"});
    Views names = tuned.pictures();
    for (const Step& step : tuned.steps())
        addMissing(names, {step.name});
    for (const std::string& name : names) {
        if (name == "source" || name == "input" || name == "overlay")
            continue;
        SCOPED_TRACE(name);
        const Chain chain = chainOf({"+" + name + "=levels"}, tuned);
        EXPECT_EQ(chain.view(name).step, &chain.steps().back());
        EXPECT_EQ(parsePreset(formatPreset(chain, chain.pictures()), "it").chain, chain);
        EXPECT_EQ(withoutStep(chain, name), tuned);
        for (const std::string& view : chain.pictures())
            EXPECT_NO_THROW(withEdit({}, editThatGives(chain, {view})).view(view)) << view;
    }
}

TEST(StandardSteps, AreRenamedAndRemovedLikeAnyOther)
{
    const Chain tuned = chainOf({"blur.sigma=3"});
    EXPECT_EQ(withStepRenamed(tuned, "blur", "soft").text("soft.sigma"), "3");
    EXPECT_EQ(withStepRenamed(tuned, "blur", "soft").text("sobel.input"), "soft");
    EXPECT_EQ(withoutStep(tuned, "blur").text("sobel.input"), "grey");
}

TEST(StandardSteps, TheStepAfterBlobsReadsItsMask)
{
    const Chain chain = withEdit(
        {}, {.steps = {{"found", "blobs"}, {.name = "next", .filter = "measure", .after = "found"}}});
    EXPECT_EQ(chain.text("next.input"), "found.mask");
}

} // namespace
} // namespace kernelcam::test
