#include "base/error.h"
#include "chain/dependencies.h"
#include "engine/planner.h"
#include "every_engine.h"
#include "oracle.h"
#include <fmt/format.h>
#include <gmock/gmock.h>

namespace kernelcam::test {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

TEST(Chain, MistakesAreRefusedWithTheNamesOfTheirSteps)
{
    std::vector<std::string> tooMany;
    for (int i = 0; i <= maxAddedSteps; ++i)
        tooMany.push_back(fmt::format("+s{}=blur", i));
    for (const auto& mistake : std::vector<std::pair<std::vector<std::string>, std::string>>{
             {{"blur.input=sobel"}, "blur reads sobel reads blur"},
             {{"+a=blur:a"}, "a reads a"},
             {{"+a=blur:nothing"}, "The step 'a' cannot read 'nothing'"},
             {{"+a=blur:flow-vectors"}, "no such picture"},
             {{"+a=blur", "+A=sobel"}, "named 'a' already"},
             {{"+source=blur"}, "reserved"},
             {{"+input=blur"}, "reserved"},
             {{"+mog2=blur"}, "reserved"},
             {{"+views=blur"}, "reserved"},
             {{"+a.b=blur"}, "cannot be named 'a.b'"},
             {{"+a=input"}, "reads the frame"},
             {{"+a=sharpen"}, "no filter 'sharpen'"},
             {{"+a=median", "a.radios=2"}, "Did you mean a.radius?"},
             {{"+a"}, "NAME=FILTER"},
             {tooMany, "'s64' is one too many"}})
        EXPECT_THAT([&] { chainOf(mistake.first); }, ThrowsMessage<UsageError>(HasSubstr(mistake.second)));
    tooMany.pop_back();
    EXPECT_NO_THROW(chainOf(tooMany));
}

TEST(Chain, ReadersFollowAStepThatIsRenamedAndSkipOneThatIsRemoved)
{
    const Chain chain = chainOf({"+a=kernel", "+m=motion:a", "+t=threshold:m.overlay", "blur.input=m"});
    EXPECT_EQ(withStepRenamed(chain, "m", "Moving"),
              chainOf({"+a=kernel", "+moving=motion:a", "+t=threshold:moving.overlay", "blur.input=moving"}));
    EXPECT_EQ(withoutStep(chain, "m"), chainOf({"+a=kernel", "+t=threshold:a", "blur.input=a"}));
    EXPECT_THROW(withoutStep(chain, "input"), UsageError);
    EXPECT_THROW(withStepRenamed(chain, "m", "t"), UsageError);
}

TEST(Chain, EachStepHasItsOwnSettingsAndItsTitleSaysWhatMatters)
{
    const Chain chain =
        chainOf({"+soft=blur", "soft.sigma=5", "blur.sigma=2", "+m=motion", "m.mog2.history=7"});
    const auto titleOf = [&](const char* view) {
        return chain.view(view).step->detailedTitleOf(*chain.view(view).view);
    };
    EXPECT_EQ(titleOf("blurred"), "Blurred, σ 2");
    EXPECT_EQ(titleOf("soft"), "soft, σ 5");
    EXPECT_EQ(titleOf("kernel"), "Kernel: sharpen");
    EXPECT_EQ(chain.text("mog2.history"), "500");
    EXPECT_EQ(chain.text("m.mog2.history"), "7");
}

Plan planOf(const Chain& chain, std::string_view views, std::optional<Chain> pinned = {})
{
    const Image frame = ImagePool().acquire({16, 16, PixelFormat::Bgr});
    Request request{frame, {chain, viewsNamed(views)}};
    if (pinned)
        request.pinned = {*std::move(pinned), viewsNamed(views)};
    return makePlan(request, true);
}

std::string titlesIn(const Plan& plan)
{
    std::string joined;
    for (const Plan::Node& node : plan.nodes)
        joined += node.title + ";";
    return joined;
}

TEST(Plan, HoldsOnlyWhatIsWantedAndWhatTwoChainsShareOnlyOnce)
{
    EXPECT_EQ(titlesIn(planOf({}, "grey")), "Input;");
    EXPECT_EQ(titlesIn(planOf({}, "source,grey,blurred,sobel")), "Edge chain;");
    EXPECT_EQ(titlesIn(planOf(chainOf({"engine.fuse=false"}), "sobel")), "Input;Blur;Sobel;");
    EXPECT_EQ(titlesIn(planOf(chainOf({"+b=blur:grey", "+s=sobel:b", "+unused=median"}), "s")),
              "Edge chain;");
    EXPECT_EQ(titlesIn(planOf(chainOf({"blur.sigma=3", "sobel.gain=2"}), "sobel", chainOf({"blur.sigma=3"}))),
              "Edge chain;A: Sobel;");
}

TEST(Plan, TheFrameCrossesTheBusOnceHoweverManyStepsReadIt)
{
    const Plan plan = planOf(chainOf({"+a=kernel", "+b=median"}),
                             "source,a,b,swap-rb,mask-mog,mask-mog2,mask-gmg,mask-fgd");
    EXPECT_EQ(std::ranges::count_if(
                  plan.nodes, [](const Plan::Node& node) { return contains(node.inputs, Plan::framePlane); }),
              1);
}

TEST(Plan, PlanesBetweenStepsStayOnTheDeviceAndTheirMemoryIsUsedAgain)
{
    std::vector<std::string> steps{"+s0=median:grey"};
    for (int i = 1; i < 20; ++i)
        steps.push_back(fmt::format("+s{}=median:s{}", i, i - 1));
    const Plan plan = planOf(chainOf(steps), "s19");
    EXPECT_EQ(std::ranges::count(plan.planes, true, &Plan::PlaneUse::isWanted), 1);
    EXPECT_EQ(plan.buffers.size(), 2U);
}

} // namespace
} // namespace kernelcam::test
