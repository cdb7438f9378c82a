#include "every_engine.h"
#include "filters/registry.h"
#include "oracle.h"
#include "support/pixels.h"
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <map>
#include <opencv2/imgproc.hpp>

namespace kernelcam::test {
namespace {

// The words of chainOf() for one step, with the views that it reads.
struct RandomStep {
    std::string name;
    const Filter* filter;
    std::vector<std::string> settings{};
    std::string input{};
};

template <typename List> auto oneOf(const List& list, cv::RNG& random)
{
    return list[random.uniform(0, static_cast<int>(list.size()))];
}

std::string randomValue(const Param& param, cv::RNG& random)
{
    if (param.type == ParamType::Switch)
        return formatValue(random.uniform(0, 2) == 0);
    if (param.type == ParamType::Choice)
        return std::string(oneOf(param.choices, random));
    if (param.type == ParamType::Matrix)
        return std::string(oneOf(param.gallery, random).text);
    if (param.type == ParamType::PixelLength)
        return "0.25 mm";
    if (param.type == ParamType::Polygons)
        return fmt::format("0.1,0 1,{} {},1", random.uniform(0.0, 1.0), random.uniform(0.0, 1.0));
    if (param.type == ParamType::Quadrilateral)
        return fmt::format("0.1,0 1,{} {},1 0,0.7", random.uniform(0.0, 0.3), random.uniform(0.7, 1.0));
    if (param.type == ParamType::Text && param.accepts.find("WxH") == std::string_view::npos)
        return std::string(oneOf(param.choices, random));
    if (param.type == ParamType::Text)
        return fmt::format("{}x{}", random.uniform(1, 140), random.uniform(1, 50));
    if (param.type == ParamType::Range) {
        const double cut = std::floor((param.max - param.min) * std::pow(random.uniform(0.0, 0.7), 3));
        return formatRange(param.max > 1000 ? Interval{random.uniform(1, 9) + 0.0, param.max}
                                            : Interval{param.min + cut, param.max - cut});
    }
    // Low values are the usual ones, and the quick ones.
    const double value = param.min + (param.max - param.min) * std::pow(random.uniform(0.0, 1.0), 4);
    if (param.scale == NumberScale::OddOrZero)
        return std::to_string(static_cast<int>(value) | 1);
    return formatValue(param.decimals == 0 ? std::floor(value) : value);
}

// A third of the chains begin with the classic blur and Sobel, so that there is something to fuse.
std::vector<RandomStep> randomSteps(cv::RNG& random)
{
    std::vector<RandomStep> steps;
    Views pictures{"source", "grey"};
    if (random.uniform(0, 3) == 0) {
        steps = {{"b", &findFilter("blur"), {}, "grey"}, {"e", &findFilter("sobel"), {}, "b"}};
        pictures.insert(pictures.end(), {"b", "e"});
    }
    for (int left = random.uniform(1, 8); left > 0; --left) {
        const Filter& drawn = allFilters()[random.uniform(1, static_cast<int>(allFilters().size()))];
        // There is no image or model here, and under an emulator there is no compiler for code.
        // A step that reads a table cannot be given it as a frame.
        const bool cannotRun = (drawn.mainInput() != nullptr && drawn.mainInput()->table != nullptr) ||
                               std::ranges::count(drawn.params, ParamType::Picture, &Param::type) > 0 ||
                               std::ranges::count(drawn.params, ParamType::File, &Param::type) > 0 ||
                               (drawn.code != nullptr && std::getenv("QEMU_LD_PREFIX") != nullptr);
        const Filter& filter = cannotRun ? findFilter("features") : drawn;
        // A step of code costs a process, so a chain gets at most one.
        if (filter.code != nullptr && left > 1)
            continue;
        const Step step{fmt::format("s{}", left), &filter};
        RandomStep made{
            step.name, &filter, {}, random.uniform(0, 2) == 0 ? pictures.back() : oneOf(pictures, random)};
        for (const Param* param : step.params()) {
            const bool isSecondInput = param->type == ParamType::Input && param != filter.params.front();
            if (isSecondInput)
                made.settings.push_back(step.keyOf(*param) + "=");
            else if (param->type != ParamType::Input && filter.code == nullptr &&
                     random.uniform(0, param == &stepBypass ? 6 : 3) == 0)
                made.settings.push_back(step.keyOf(*param) + "=" + randomValue(*param, random));
        }
        for (const View* view : filter.views) {
            if (view->isPicture())
                pictures.push_back(step.nameOf(*view));
        }
        steps.push_back(std::move(made));
    }
    return steps;
}

// Every input of the step is `input`.
std::vector<std::string> wordsOf(const RandomStep& step, const std::string& input)
{
    std::vector<std::string> words{fmt::format("+{}={}:{}", step.name, step.filter->name, input)};
    for (const std::string& setting : step.settings)
        words.push_back(setting.ends_with('=') ? setting + input : setting);
    return words;
}

// A measure of one of a flow's pictures is a measure of the vectors behind that picture.
std::optional<RandomStep> makerOfVectorsRead(const RandomStep& reader, const std::vector<RandomStep>& steps)
{
    const std::string maker = reader.input.substr(0, reader.input.find('.'));
    for (const RandomStep& step : steps) {
        if (reader.filter->name == "measure" && step.name == maker && step.filter->name == "flow")
            return step;
    }
    return std::nullopt;
}

class Chains : public EveryEngine {
protected:
    using Pictures = std::map<std::string, cv::Mat>;

    // Each step has an engine to itself, and is given the picture that it reads as if that were the frame.
    static std::vector<Pictures> oneAtATime(const std::vector<RandomStep>& steps,
                                            const std::vector<cv::Mat>& frames)
    {
        std::vector<Pictures> made;
        made.reserve(frames.size());
        for (const cv::Mat& frame : frames)
            made.push_back({{"source", frame}, {"grey", expectedGrey(frame)}});
        for (const RandomStep& step : steps) {
            // Flow vectors cannot be given as a frame, so a step that reads them runs with their maker.
            const RandomStep first = makerOfVectorsRead(step, steps).value_or(step);
            std::vector<std::string> words =
                wordsOf(first, made[0].at(first.input).channels() == 1 ? "grey" : "source");
            if (first.name != step.name)
                std::ranges::copy(wordsOf(step, step.input), std::back_inserter(words));
            const Chain chain = chainOf(words);
            Views views = chain.pictures();
            std::erase_if(views,
                          [&](const std::string& view) { return chain.view(view).step->isStandard(); });
            Engine alone({.backend = GetParam().backend, .memory = GetParam().memory});
            for (Pictures& pictures : made) {
                for (const auto& [view, image] :
                     alone.process(pooled(pictures.at(first.input)), chain, views).views)
                    pictures[view] = pixelsOf(image);
            }
        }
        return made;
    }
};

TEST_P(Chains, ARandomOneGivesTheSameBytesAsItsStepsRunOneAtATime)
{
    int fusedChains = 0;
    for (int seed = 1; seed <= 60; ++seed) {
        cv::RNG random(seed * 7919);
        const std::vector<RandomStep> steps = randomSteps(random);
        const Layout layout{random.uniform(1, seed % 4 == 0 ? 300 : 70), random.uniform(1, 45)};
        std::vector<cv::Mat> frames(3);
        for (cv::Mat& frame : frames)
            frame = TestFrame(layout, random.next()).expectedSource();
        const std::vector<Pictures> expected = oneAtATime(steps, frames);

        std::vector<std::string> words;
        for (const RandomStep& step : steps)
            std::ranges::copy(wordsOf(step, step.input), std::back_inserter(words));
        SCOPED_TRACE(
            fmt::format("seed {}, {}x{}: {}", seed, layout.width, layout.height, fmt::join(words, " ")));

        // Only some views are asked for, so that the others stay in the engine's own memory.
        Views views{steps.back().name};
        for (const auto& [view, picture] : expected[0]) {
            if (random.uniform(0, 3) == 0)
                addMissing(views, {view});
        }
        for (const char* fusing : {"engine.fuse=true", "engine.fuse=false"}) {
            const Chain chain = chainOf({fusing}, chainOf(words));
            for (std::size_t number = 0; number < frames.size(); ++number) {
                const Output output =
                    feed(frames[number], chain, views, number == 0 ? Continuity::Fresh : Continuity::Next);
                fusedChains += number == 0 && std::ranges::any_of(output.steps, &StepReport::isFused) ? 1 : 0;
                for (const auto& [view, image] : output.views)
                    ASSERT_TRUE(sameImage(pixelsOf(image), expected[number].at(view)))
                        << view << ", frame " << number << ", " << fusing;
            }
        }
    }
    EXPECT_GT(fusedChains, 5);
}

TEST_P(Chains, AddedStepsKeepColourOrTakeItsGreyAsOpenCvDoes)
{
    const Chain chain = chainOf({"+soft=blur", "soft.sigma=1.7", "+clean=median:soft", "clean.radius=2",
                                 "+bright=threshold:clean", "+lines=canny:clean", "+swapped=swap-rb:bright",
                                 "+plain=grey:soft"});
    for (const auto [width, height] : awkwardSizes) {
        const TestFrame frame({width, height}, width);
        Pictures expected;
        cv::GaussianBlur(frame.expectedSource(), expected["soft"], {}, 1.7);
        cv::medianBlur(expected["soft"], expected["clean"], 5);
        expected["bright"] = expectedGrey(expected["clean"]) > 128;
        cv::Canny(expectedGrey(expected["clean"]), expected["lines"], 50, 150);
        cv::cvtColor(expected["bright"], expected["swapped"], cv::COLOR_GRAY2BGR);
        expected["plain"] = expectedGrey(expected["soft"]);
        for (const auto& [view, image] :
             process(frame.pooled(), chain, viewsNamed("soft,clean,bright,lines,swapped,plain")).views)
            EXPECT_TRUE(sameImage(pixelsOf(image), expected.at(view)))
                << view << " at " << width << "x" << height;
    }
}

TEST_P(Chains, AModelBelongsToItsStepAndIsCopiedForAPinnedChain)
{
    const cv::Mat frame = TestFrame({40, 30}, 1).expectedSource();
    const auto learnt = [](const ChainOutput& output, const char* step) {
        return output.reportOf(step)->status.framesLearnt;
    };
    Chain chain = chainOf({"+a=motion", "a.method=gmg", "+b=motion", "b.method=gmg"});
    for (int number = 0; number < 5; ++number)
        feed(frame, chain, {"a", "b"});

    chain = chainOf({"+other=blur", "blur.sigma=4"}, chain);
    feed(frame, chain, {"other"});
    chain = withStepRenamed(chain, "a", "renamed");
    const Output output = engine().process(
        {.frame = pooled(frame), .wanted = {chain, {"renamed", "b"}}, .restartedSteps = {"b"}});
    EXPECT_EQ(learnt(output, "renamed"), 6);
    EXPECT_EQ(learnt(output, "b"), 1);

    const Output compared = engine().process(
        {.frame = pooled(frame),
         .wanted = {chainOf({"renamed.gmg.threshold=0.5"}, chain), {"renamed", "renamed.background"}},
         .pinned = ChainViews{chain, {"renamed", "renamed.background"}}});
    EXPECT_EQ(learnt(compared, "renamed"), 7);
    EXPECT_EQ(learnt(compared.pinned, "renamed"), 7);
    EXPECT_TRUE(samePixels(compared.views[1].image, compared.pinned.views[1].image));
}

INSTANTIATE_TEST_SUITE_P(On, Chains, testing::ValuesIn(everyEngine()), EveryEngine::nameOf);

} // namespace
} // namespace kernelcam::test
