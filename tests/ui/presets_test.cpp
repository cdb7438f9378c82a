#include "settings/preset_file.h"
#include "ui/tuning.h"

#include <QApplication>
#include <QClipboard>
#include <QInputDialog>
#include <QMenu>
#include <QToolButton>
#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>

namespace kernelcam::test {
namespace {

TEST_F(Tuning, PresetsAreChosenSavedAndUndoneAndABadOneChangesNothing)
{
    DrivenWindow driven("still.png --set input.mirror=true --set threshold.level=9");
    const Chain before = driven.chain();
    driven.choose("preset", "outlines");
    showsViews(driven, "source,blurred,sobel,canny");
    EXPECT_EQ(numberIn(driven.chain(), "blur.sigma"), 3);
    EXPECT_EQ(driven.chain().text("threshold.level"), "128");
    EXPECT_TRUE(driven.chain().text("input.mirror") == "true");

    const auto saveAs = [&](const QString& name) {
        driven.press(Qt::Key_S, Qt::ControlModifier | Qt::ShiftModifier);
        driven.answer(name);
    };
    saveAs("../escape");
    EXPECT_TRUE(driven.comesToSay("notice", "cannot be named '../escape'"));
    saveAs("<b>Mine & yours");
    EXPECT_TRUE(
        driven.until([&] { return driven.find<QComboBox>("preset").currentText() == "<b>Mine & yours"; }));
    const Chain saved = driven.chain();

    driven.press(Qt::Key_Z, Qt::ControlModifier);
    showsViews(driven, "source,grey,blurred,sobel");
    writeText(presetFolder() / "bad.toml", "[sobel]\ngain = 2\n[blur]\nsigma = 11\n");
    driven.choose("preset", "bad");
    EXPECT_TRUE(driven.comesToSay(
        "notice", "bad.toml', line 4: blur.sigma cannot be '11'. Give a number from 0.1 to 10"));
    EXPECT_TRUE(driven.chain() == before);
    driven.choose("preset", "<b>Mine & yours");
    EXPECT_TRUE(driven.chain() == saved);
}

TEST_F(Tuning, APresetIsReplacedRenamedAndDeleted)
{
    saveUserPreset("other", {}, {"grey"}, IfExists::Refuse);
    DrivenWindow driven("still.png");
    const auto saveAs = [&](const QString& name, const char* sigma) {
        driven.studio().editor().set("blur.sigma", sigma);
        driven.press(Qt::Key_S, Qt::ControlModifier | Qt::ShiftModifier);
        driven.answer(name);
    };
    saveAs("mine", "2");
    saveAs("Mine", "3");
    EXPECT_EQ(namedPreset("mine").chain.text("blur.sigma"), "3");
    saveAs("other", "4");
    driven.answer("Cancel");
    EXPECT_TRUE(namedPreset("other").chain == Chain());
    saveAs("other", "5");
    driven.answer("Replace");
    EXPECT_EQ(namedPreset("other").chain.text("blur.sigma"), "5");

    auto& options =
        *qobject_cast<QToolButton*>(driven.find<QAction>("presetOptions").associatedObjects().last());
    for (const char* name : {"MINE", "third"}) {
        driven.clickMenu(options, "Rename 'other'");
        driven.answer(name);
    }
    EXPECT_TRUE(driven.comesToSay("notice", "'MINE' already"));
    EXPECT_THAT(userPresetFiles(),
                testing::ElementsAre(presetFolder() / "mine.toml", presetFolder() / "third.toml"));
    driven.clickMenu(options, "Delete 'third'");
    driven.answer("Delete");
    EXPECT_THAT(userPresetFiles(), testing::ElementsAre(presetFolder() / "mine.toml"));
    EXPECT_EQ(driven.chain().text("blur.sigma"), "5");
}

TEST_F(Tuning, APresetOnTheCommandLineInheritsNothingButWhichWayUpThePictureIs)
{
    DrivenWindow("still.png --add a=blur --set canny.low=3 --set input.mirror=true").shown();
    DrivenWindow driven("still.png --preset classic");
    EXPECT_TRUE(driven.shown()->chain == chainOf({"input.mirror=true"}));
    showsViews(driven, "source,grey,blurred,sobel");
}

TEST_F(Tuning, TheMotionTabStartsWithItsPresetOnceAndOnlyIfNothingIsTuned)
{
    for (const auto& [flags, patience] :
         {std::pair{"--set blur.sigma=3", "40"}, {"--set mog2.history=9", "1"}}) {
        std::filesystem::remove(savedStatePath());
        DrivenWindow driven(std::string("still.png --views mask ") + flags);
        const Chain before = driven.chain();
        EXPECT_EQ(before.text("motion.patience"), "1");
        driven.visit("Motion");
        EXPECT_EQ(driven.chain().text("motion.patience"), patience);
        EXPECT_TRUE(driven.chain().step("blur") == before.step("blur"));
        driven.press(Qt::Key_Z, Qt::ControlModifier);
        driven.visit("Motion");
        EXPECT_TRUE(driven.chain() == before);
    }
}

TEST_F(Tuning, TheCopiedCommandLineMakesTheSamePicture)
{
    std::filesystem::rename("still.png", "it's$(here).png");
    DrivenWindow driven("it's$(here).png --views kernel --set kernel.weights=1,-2,1 --set kernel.offset=99 "
                        "--set input.rotate=90 --set canny.low=3 --add soft=blur --add unused=canny --set "
                        "soft.sigma=2 --set kernel.input=soft");
    const cv::Mat expected = viewOf(driven.shown(), "kernel");
    driven.press(Qt::Key_C, Qt::ControlModifier | Qt::ShiftModifier);
    const std::string command = QApplication::clipboard()->text().toStdString();
    EXPECT_THAT(command, Not(HasSubstr("canny")));
    const std::string path = "PATH=" + buildFolder().string();
    ASSERT_EQ(Child({"env", path, "/bin/sh", "-c", command}).wait().status, 0) << command;
    EXPECT_TRUE(sameImage(cv::imread("kernelcam.png", cv::IMREAD_UNCHANGED), expected));
}

TEST_F(Tuning, TheCopiedPythonMakesTheSamePictures)
{
    const std::string views = "--views "
                              "source,grey,blurred,sobel,gradient-x,gradient-y,direction,threshold,canny,"
                              "kernel,swap-rb,mask,median";
    for (const char* chain :
         {"",
          " --set blur.sigma=2.3 --set sobel.operator=scharr --set sobel.gain=0.37 --set threshold.auto=true "
          "--set threshold.input=sobel --set input.rotate=270 --set input.mirror=true",
          " --set blur.kind=box --set blur.size=7 --set sobel.operator=sobel5 --set sobel.norm=l1 --set "
          "sobel.gain=0.05 --set canny.low=90 --set canny.high=9 --set kernel.input=source --set "
          "kernel.weights=1/4,3,3/4 --set kernel.offset=-7",
          " --add import=kernel --add cv2=blur --set cv2.sigma=2 --set blur.input=cv2 --add m=motion --set "
          "median.input=m.overlay --set sobel.bypass=true",
          " --set input.crop=0.1,0.2,0.9,1 --set input.scale=0.7 --set threshold.invert=true --add r=range "
          "--set r.hue=150..40 --set r.value=99.. "
          "--add m=morphology --set m.shape=disc --set m.size=5 --add b=blobs --add c=channel:source --set "
          "c.channel=saturation --add a=adaptive --set a.method=gaussian "
          "--add l=levels:source --set l.gamma=1.5 --set l.colours=rainbow --add both=combine --set "
          "both.with=a --set both.operation=blend --add part=region "
          "--set part.polygons=0,0,1,0.3,0.4,1 --add mean=measure --set mean.within=m --views "
          "r,m,b,c,a,l,both,part,mean"}) {
        std::filesystem::remove(savedStatePath());
        DrivenWindow driven("still.png " + views + chain);
        const SharedResult result = driven.shown();
        driven.press(Qt::Key_P, Qt::ControlModifier | Qt::ShiftModifier);
        writeText("copied.py", QApplication::clipboard()->text().toStdString());
        if (isSanitized)
            GTEST_SKIP() << "Python cannot load a library that has a sanitizer in it.";
        const Outcome outcome = Child({"env", "PYTHONPATH=" + (buildFolder() / "python").string(), python(),
                                       "copied.py", "still.png"})
                                    .wait();
        ASSERT_EQ(outcome.status, 0) << outcome.err;
        for (const std::string& view : result->visible) {
            EXPECT_TRUE(sameImage(cv::imread("kernelcam-" + std::string(view) + ".png", cv::IMREAD_UNCHANGED),
                                  viewOf(result, view), view == "direction" ? 1 : 0))
                << view << chain;
        }
    }
}

} // namespace
} // namespace kernelcam::test
