#include "base/error.h"
#include "chain/dependencies.h"
#include "chain/preset.h"
#include "every_engine.h"
#include "filters/registry.h"
#include "params/matrix.h"

#include <gmock/gmock.h>

namespace kernelcam::test {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

Chain presetChain(const std::string& text)
{
    return parsePreset(text, "p.toml").chain;
}

TEST(Settings, EveryDefaultIsValidAndEveryParameterHasHelp)
{
    for (const Filter& filter : allFilters()) {
        EXPECT_TRUE(filter.help.ends_with('.')) << filter.name;
        for (const Param* param : filter.params) {
            EXPECT_EQ(parseValue(*param, param->key, Settings().text(*param)), defaultValue(*param))
                << param->key;
            EXPECT_TRUE(param->help.ends_with('.')) << param->key;
            // A whole number may be a plain count.
            EXPECT_TRUE(param->type != ParamType::Number || param->decimals == 0 || !param->unit.empty())
                << param->key;
        }
    }
}

TEST(Settings, SizeOrSigmaLeavesTheClassicBlurUnlessAKindIsNamed)
{
    EXPECT_EQ(chainOf({"blur.sigma=2"}).text("blur.kind"), "gaussian");
    EXPECT_EQ(chainOf({"blur.size=7"}).text("blur.kind"), "gaussian");
    EXPECT_EQ(chainOf({"blur.kind=classic", "blur.sigma=2"}).text("blur.kind"), "classic");
    EXPECT_EQ(chainOf({"blur.size=9"}, chainOf({"blur.kind=box"})).text("blur.kind"), "box");
}

TEST(Settings, NamesAndChoicesIgnoreCase)
{
    EXPECT_EQ(chainOf({" Sobel.NORM = L1 "}), chainOf({"sobel.norm=l1"}));
    EXPECT_EQ(Chain().parseViews("GRAY, sobel,grey"), (Views{"grey", "sobel"}));
}

TEST(Settings, ErrorsNameTheKeyAndWhatItTakes)
{
    for (const auto& mistake : std::vector<std::pair<std::string, std::string>>{
             {"blur.sigam=2", "Did you mean blur.sigma?"},
             {"gain=2", "Did you mean sobel.gain?"},
             {"blur.sigma=11", "blur.sigma cannot be '11'. Give a number from 0.1 to 10"},
             {"blur.sigma=nan", "from 0.1 to 10"},
             {"blur.sigma=2px", "from 0.1 to 10"},
             {"blur.size=4", "odd number from 1 to 63"},
             {"blur.size=3.5", "odd number from 1 to 63"},
             {"input.rotate=45", "one of 0, 90, 180, 270"},
             {"engine.fuse=maybe", "true or false"},
             {"blur.sigma", "KEY=VALUE"}}) {
        EXPECT_THAT([&] { chainOf({mistake.first}); }, ThrowsMessage<UsageError>(HasSubstr(mistake.second)));
    }
}

TEST(Settings, AnEditTowardsOthersReachesThemWhateverItImplies)
{
    const std::array all{Chain(),
                         chainOf({"blur.sigma=3", "blur.kind=classic"}),
                         chainOf({"blur.size=9"}),
                         chainOf({"flow.quality=accurate"}),
                         chainOf({"flow.quality=fast", "flow.iterations=20"}),
                         chainOf({"flow.warps=9", "motion.learning_rate=0"})};
    for (const Chain& from : all) {
        for (const Chain& to : all) {
            for (const char* step : {"blur", "flow", "motion"}) {
                Settings reached = from.step(step).settings;
                reached.apply(reached.editTowards(to.step(step).settings));
                EXPECT_EQ(reached, to.step(step).settings);
            }
        }
    }
}

TEST(Settings, OnlyControlsThatDoSomethingAreBehindAView)
{
    const auto keys = [](const std::vector<std::string>& assignments, std::string_view views) {
        std::string joined;
        const Chain chain = chainOf(assignments);
        for (const auto& [step, params] : stepsBehind(chain, viewsNamed(views))) {
            for (const Param* param : params)
                joined += step->filter->readsFrame() ? "" : step->keyOf(*param) + " ";
        }
        return joined;
    };
    EXPECT_EQ(keys({}, "blurred"), "blur.input blur.kind blur.sigma blur.size ");
    EXPECT_EQ(keys({"blur.kind=box", "blur.size=5"}, "blurred"), "blur.input blur.kind blur.size ");
    EXPECT_EQ(keys({"threshold.auto=on"}, "threshold"), "threshold.input threshold.auto threshold.invert ");
    EXPECT_EQ(keys({"blur.bypass=on"}, "gradient-x"), "blur.input sobel.input sobel.operator sobel.gain ");
    EXPECT_EQ(keys({"+m=median", "+t=threshold:m"}, "t"),
              "m.input m.radius t.input t.auto t.level t.invert ");
    EXPECT_THAT(keys({}, "mask-gmg"), testing::AllOf(HasSubstr("gmg.levels"), Not(HasSubstr("mog2.")),
                                                     Not(HasSubstr("motion.method"))));
}

TEST(Weights, AreReadAsPeoplePasteThem)
{
    for (const char* text :
         {"1 -2 0.5; 0 4 0; 1 1 1", "K = [1 -2 .5; 0 4 0; 1 1 1];",
          "[1, −2, 0.5\n 0, 4, 0 % middle\n 1, ...\n 1, 1]",
          "ans =\n\n  1.0000  -2.0000  0.5000\n  0  4.0000  0\n  1.0000  1.0000  1.0000\n",
          "array([[1. , -2. , 0.5],\n  [0. , 4. , 0. ],\n  [1. , 1. , 1. ]], dtype=float32)",
          "[[ 1.0e+00 -2.0e+00\n   5.0e-01]\n [0 4 0]\n [1 1 1]]",
          "k2 = np.array([[2,-4,1],[0,8,0],[2,2,2]], np.float64) / 2", "1/2 * [2 -4 1; 0 8 0; 2 2 2]",
          "(1/2) .* [2 -4 1; 0 8 0; 2 2 2]", "[2 -4 1; 0 8 0; 2 2 2] ./ 2", "-[-1 2 -.5; 0 -4 0; -1 -1 -1]",
          "\uFEFF1\t–2\t0,5\r\n0\t4\t0\r\n1\t1\t1\r\n", "1,-2,0.5\n0,4,0\n1,1,1", "1;-2;0,5\n0;4;0\n1;1;1\n",
          "1\u00A0-2 ½; 0 +4 -0; 1 1 1", "1 -2 1 / 2; 0 4 0; 1 1 1",
          "float k[3][3] = {{1.f, -2.f, .5f}, {0, 4, 0}, {1, 1, 1}};"}) {
        const Matrix matrix = parseMatrix(text);
        EXPECT_EQ(matrix.rows, 3) << text;
        EXPECT_THAT(matrix.values(), testing::ElementsAre(1, -2, 0.5, 0, 4, 0, 1, 1, 1)) << text;
        EXPECT_EQ(parseMatrix(formatMatrix(matrix)).cells, matrix.cells) << text;
    }
    EXPECT_EQ(formatMatrix(parseMatrix("[1;2;1]/4")), "1/4; 2/4; 1/4");
}

TEST(Weights, ExtremeFactorsAreSavedAsTheyAreRead)
{
    EXPECT_EQ(formatMatrix(parseMatrix("0 * [1 -2 1] / 2")), "0 0 0");
    EXPECT_EQ(formatMatrix(parseMatrix("[1e300/1e300] / 1e100")), "1e-100");
}

TEST(Weights, MistakesAreNamed)
{
    std::string tooWide;
    for (int i = 0; i < 17; ++i)
        tooWide += "1 ";
    for (const auto& mistake :
         std::vector<std::pair<std::string, std::string>>{{"1 2; 3 4", "It has 2 rows of 2"},
                                                          {tooWide, "odd sides up to 15"},
                                                          {"1 2 3; 4 5; 6 7 8", "Row 2 has 2 weights"},
                                                          {"1 x 3", "'x' is not a number"},
                                                          {"1 1/0 1", "'1/0' is not"},
                                                          {"1 nan 1", "'nan' is not"},
                                                          {"1e300", "outside the range"},
                                                          {" ", "no weights"},
                                                          {"[1 2 3", "bracket"},
                                                          {"[1 2 3]'", "not a factor"},
                                                          {"][", "kernel.weights"},
                                                          {"2 + [1 2 3]", "not a factor"},
                                                          {std::string(1 << 20, '1'), "too long"}}) {
        EXPECT_THAT([&] { chainOf({"kernel.weights=" + mistake.first}); },
                    ThrowsMessage<UsageError>(HasSubstr(mistake.second)));
    }
}

TEST(Preset, TakesWeightsAsTextOrAsLists)
{
    for (const char* weights : {"'1 0,5 1; 0 0 0; 1 2 1'", "[[1, 0.5, 1], [0, 0, 0], [1, '2', 1]]",
                                "['1 0.5 1', '0 0 0', '1 2 1']", "\'\'\'\n1 .5 1\n0 0 0\n1 2 1\n\'\'\'"})
        EXPECT_EQ(presetChain(std::string("kernel.weights = ") + weights),
                  chainOf({"kernel.weights=1 0.5 1; 0 0 0; 1 2 1"}))
            << weights;
}

TEST(Preset, EveryBuiltInOneReadsAndShowsSomething)
{
    EXPECT_NE(std::ranges::find(builtInPresets(), "classic", &Example::title), builtInPresets().end());
    for (const auto& [name, text] : builtInPresets())
        EXPECT_FALSE(parsePreset(text, name).views.empty()) << name;
}

TEST(Preset, RoundTrips)
{
    const Chain chain = chainOf({"blur.kind=classic", "blur.sigma=2.345678", "input.rotate=90",
                                 "engine.fuse=off", "kernel.weights=1/3 1/3 1/3", "flow.quality=fast",
                                 "+late=motion:early", "+early=kernel", "late.mog2.history=9",
                                 "early.bypass=on", "mask-gmg.input=early", "blur.input=late.overlay"});
    const std::string text = formatPreset(chain, {"sobel", "grey"});
    EXPECT_EQ(presetChain(text), chain);
    EXPECT_EQ(parsePreset(text, "p.toml").views, (Views{"sobel", "grey"}));
}

TEST(Preset, TablesMayStandInAnyOrder)
{
    const Preset preset = parsePreset(
        "views = ['Edges']\n[edges]\ninput = 'soft'\nfilter = 'sobel'\n[soft]\nsigma = 3\nFilter = 'Blur'",
        "p.toml");
    EXPECT_EQ(preset.chain, chainOf({"+edges=sobel:soft", "+soft=blur", "soft.sigma=3"}));
    EXPECT_EQ(preset.views, Views{"edges"});
}

TEST(Preset, OneOfVersionOneMeansWhatItDidAndIsSavedAsVersionTwo)
{
    const Preset old =
        parsePreset("version = 1\nviews = ['mask-gmg', 'threshold']\nthreshold.input = 'sobel'\n"
                    "kernel.input = 'source'\n[motion]\npatience = 40\n[gmg]\nlevels = 8",
                    "old.toml");
    EXPECT_EQ(old.version, 1);
    EXPECT_EQ(old.chain.step("threshold").mainInput(), "sobel");
    EXPECT_EQ(old.chain.formatOf("kernel"), PixelFormat::Bgr);
    EXPECT_EQ(old.chain.text("motion.light_fades"), "false");
    EXPECT_EQ(old.chain.step("mask-gmg").settings.number(*old.chain.control("gmg.levels").param), 8);

    const Preset saved = parsePreset(formatPreset(old.chain, old.views), "new.toml");
    EXPECT_EQ(saved.version, 2);
    EXPECT_EQ(saved.chain, old.chain);
    EXPECT_EQ(saved.views, old.views);
}

TEST(Preset, ReadsWhatPeopleType)
{
    for (const char* text :
         {"[blur]\nsigma = 2.0", "\xEF\xBB\xBF[blur]\r\nsigma = 2\r\n", "[BLUR]\nSigma = \"2\"",
          "blur.sigma = '2,0'", "version = 1\n\"blur.sigma\" = 2"})
        EXPECT_EQ(presetChain(text), chainOf({"blur.sigma=2"})) << text;
}

TEST(Preset, ErrorsGiveFileAndLine)
{
    std::string deepKey;
    for (int i = 0; i < 100000; ++i)
        deepKey += "a.";
    for (const auto& mistake : std::vector<std::pair<std::string, std::string>>{
             {"[blur]\n\nsigma = 99", "p.toml, line 3: blur.sigma cannot be '99'"},
             {"[blur]\nkind = box", "p.toml, line 2: it is not valid TOML"},
             {"version = 3", "reads versions up to 2"},
             {"[a]\nfilter = 'blr'", "p.toml, line 2: There is no filter 'blr'"},
             {"[a]\nfilter = 'blur'\n\ninput = 'b'", "p.toml, line 4: The step 'a' cannot read 'b'"},
             {"[a]\nfilter = 'blur'\ninput = 'b'\n[b]\nfilter = 'blur'\ninput = 'a'", "a reads b reads a"},
             {"[mog2]\nfilter = 'blur'", "reserved"},
             {"views = ['sobol']", "Did you mean sobel?"},
             {"[clean]\nradius = 2", "If 'clean' is meant to be a new step, say which filter it uses."},
             {"a = " + std::string(100000, '['), "p.toml, line 1"},
             {deepKey + "a = 1", "nested too deeply"},
             {std::string(maxPresetBytes + 1, ' '), "over 1 MiB"}}) {
        EXPECT_THAT([&] { parsePreset(mistake.first, "p.toml"); },
                    ThrowsMessage<UsageError>(HasSubstr(mistake.second)));
    }
}

} // namespace
} // namespace kernelcam::test
