#include "core/error.h"
#include "engine/preset.h"
#include "every_engine.h"
#include "filters/edges/edges.h"
#include "filters/ingest/ingest.h"

#include <gmock/gmock.h>

namespace kernelcam::test {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

Settings presetSettings(const std::string& text)
{
    Settings settings;
    settings.apply(parsePreset(text, "p.toml").assignments);
    return settings;
}

TEST(Settings, EveryDefaultIsValidAndEveryParameterHasHelp)
{
    for (const Param* param : allParams()) {
        EXPECT_EQ(parseValue(*param, Settings().text(*param)), defaultValue(*param)) << param->key;
        EXPECT_TRUE(param->help.ends_with('.')) << param->key;
    }
}

TEST(Settings, SizeOrSigmaLeavesTheClassicBlurUnlessAKindIsNamed)
{
    EXPECT_EQ(settingsOf({"blur.sigma=2"}).text(blurKind), "gaussian");
    EXPECT_EQ(settingsOf({"blur.size=7"}).text(blurKind), "gaussian");
    EXPECT_EQ(settingsOf({"blur.kind=classic", "blur.sigma=2"}).text(blurKind), "classic");
    Settings box = settingsOf({"blur.kind=box"});
    box.apply(Assignments{{&blurSize, 9.0}});
    EXPECT_EQ(box.text(blurKind), "box");
}

TEST(Settings, NamesAndChoicesIgnoreCase)
{
    EXPECT_EQ(settingsOf({" Sobel.NORM = L1 "}), settingsOf({"sobel.norm=l1"}));
    EXPECT_EQ(parseViews("GRAY, sobel,grey"), (Views{&greyView, &sobelView}));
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
        EXPECT_THAT([&] { parseAssignment(mistake.first); },
                    ThrowsMessage<UsageError>(HasSubstr(mistake.second)));
    }
}

TEST(Preset, RoundTrips)
{
    const Settings settings =
        settingsOf({"blur.kind=classic", "blur.sigma=2.345678", "input.rotate=90", "engine.fuse=off"});
    const std::string text = formatPreset(settings, {&sobelView, &greyView});
    EXPECT_EQ(presetSettings(text), settings);
    EXPECT_EQ(parsePreset(text, "p.toml").views, (Views{&sobelView, &greyView}));
}

TEST(Preset, ReadsWhatPeopleType)
{
    for (const char* text :
         {"[blur]\nsigma = 2.0", "\xEF\xBB\xBF[blur]\r\nsigma = 2\r\n", "[BLUR]\nSigma = \"2\"",
          "blur.sigma = '2,0'", "version = 1\n\"blur.sigma\" = 2"})
        EXPECT_EQ(presetSettings(text), settingsOf({"blur.sigma=2"})) << text;
}

TEST(Preset, ErrorsGiveFileAndLine)
{
    std::string deepKey;
    for (int i = 0; i < 100000; ++i)
        deepKey += "a.";
    for (const auto& mistake : std::vector<std::pair<std::string, std::string>>{
             {"[blur]\n\nsigma = 99", "p.toml, line 3: blur.sigma cannot be '99'"},
             {"[blur]\nkind = box", "p.toml, line 2: it is not valid TOML"},
             {"version = 2", "reads version 1"},
             {"views = ['sobol']", "Did you mean sobel?"},
             {"a = " + std::string(100000, '['), "p.toml, line 1"},
             {deepKey + "a = 1", "nested too deeply"},
             {std::string(maxPresetBytes + 1, ' '), "over 1 MiB"}}) {
        EXPECT_THAT([&] { parsePreset(mistake.first, "p.toml"); },
                    ThrowsMessage<UsageError>(HasSubstr(mistake.second)));
    }
}

} // namespace
} // namespace kernelcam::test
