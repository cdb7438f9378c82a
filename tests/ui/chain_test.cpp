#include "window_support/driven_window.h"
#include <QComboBox>
#include <QFrame>
#include <QPointer>
#include <QPushButton>
#include <QTest>
#include <QToolButton>
#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>

namespace kernelcam::test {
namespace {

class Chaining : public Sandbox {
protected:
    Chaining() { ffmpeg("-f lavfi -i testsrc2=s=320x240 -frames:v 1 still.png"); }
};

// The panel's steps, from the top.
std::vector<QFrame*> sectionsOf(DrivenWindow& driven)
{
    driven.settle();
    std::vector<QFrame*> sections;
    std::ranges::copy_if(driven.window().findChildren<QFrame*>("step"), std::back_inserter(sections),
                         &QWidget::isVisible);
    std::ranges::sort(sections, {}, &QWidget::y);
    return sections;
}

std::string stepsListed(DrivenWindow& driven)
{
    QStringList names;
    for (const QFrame* section : sectionsOf(driven))
        names << section->accessibleName();
    return names.join(' ').toStdString();
}

void chooseForStep(DrivenWindow& driven, const QString& step, const QString& item)
{
    const std::vector<QFrame*> sections = sectionsOf(driven);
    const auto section = std::ranges::find(sections, step, &QWidget::accessibleName);
    ASSERT_NE(section, sections.end()) << step.toStdString();
    driven.clickMenu(*(*section)->findChild<QToolButton*>("stepOptions"), item);
}

TEST_F(Chaining, SharpenBlurSobelAndThresholdAreBuiltWithTheMouseUndoneAndRedone)
{
    DrivenWindow driven("still.png");
    EXPECT_EQ(stepsListed(driven), "input blur sobel");
    std::vector<ChainViews> versions{driven.studio().onScreen()};
    for (const char* filter : {"Kernel", "Blur", "Sobel", "Threshold"}) {
        driven.clickMenu(driven.find<QPushButton>("addStep"), filter);
        versions.push_back(driven.studio().onScreen());
    }
    driven.drag("blur-2.sigma", 1);
    versions.push_back(driven.studio().onScreen());
    EXPECT_EQ(stepsListed(driven), "input blur sobel kernel-2 blur-2 sobel-2 threshold-2");

    cv::Mat expected;
    cv::filter2D(cv::imread("still.png"), expected, -1, cv::Matx33f(0, -1, 0, -1, 5, -1, 0, -1, 0));
    cv::GaussianBlur(expected, expected, {}, 10);
    cv::cvtColor(expected, expected, cv::COLOR_BGR2GRAY);
    std::array<cv::Mat, 2> gradient;
    cv::Sobel(expected, gradient[0], CV_32F, 1, 0);
    cv::Sobel(expected, gradient[1], CV_32F, 0, 1);
    cv::magnitude(gradient[0], gradient[1], expected);
    expected.convertTo(expected, CV_8U);
    driven.drag("threshold-2.level", 0.1);
    versions.push_back(driven.studio().onScreen());
    expected = expected > numberIn(driven.chain(), "threshold-2.level");
    ASSERT_GT(cv::countNonZero(expected), 1000);
    EXPECT_TRUE(sameImage(viewOf(driven.shownAsEdited(), "threshold-2"), expected));
    EXPECT_EQ(driven.window().findChildren<QToolButton*>("tileTitle").at(5)->text().toStdString(),
              "blur-2, σ 10 ▾");
    EXPECT_THAT(sectionsOf(driven).back()->findChild<QLabel*>("stepTime")->text().toStdString(),
                testing::MatchesRegex("[0-9.]+ ms"));

    const auto buttonOf = [&](const QAction& action) {
        const auto buttons = driven.window().findChildren<QToolButton*>();
        return *std::ranges::find(buttons, &action, &QToolButton::defaultAction);
    };
    const auto click = [&](const char* action) {
        QTest::mouseClick(buttonOf(driven.find<QAction>(action)), Qt::LeftButton);
        const SharedResult result = driven.shownAsEdited();
        return ChainViews{result->chain, result->visible};
    };
    for (std::size_t index = versions.size() - 1; index-- > 0;)
        EXPECT_TRUE(click("undo") == versions[index]) << index;
    EXPECT_EQ(stepsListed(driven), "input blur sobel");
    for (std::size_t index = 1; index < versions.size(); ++index)
        EXPECT_TRUE(click("redo") == versions[index]) << index;
    EXPECT_TRUE(sameImage(viewOf(driven.shown(), "threshold-2"), expected));
}

TEST_F(Chaining, TheControlsOfARemovedStepDoNotOutliveTheWindow)
{
    QPointer<QWidget> control;
    {
        DrivenWindow driven("still.png --add a=median --views a");
        control = &driven.find<QWidget>("a.input");
        driven.studio().editor().removeStep("a");
    }
    EXPECT_TRUE(control.isNull());
}

TEST_F(Chaining, AStepIsRewiredRenamedBypassedAndRemovedAndEachIsUndone)
{
    DrivenWindow driven("still.png --add a=median --views a,sobel");
    const ChainViews first = driven.studio().onScreen();
    EXPECT_LT(driven.find<QComboBox>("blur.input").findText("Sobel"), 0) << "That would be a loop.";
    driven.choose("blur.input", "a");
    EXPECT_EQ(stepsListed(driven), "input a blur sobel");

    chooseForStep(driven, "a", "Rename");
    driven.answer("source");
    EXPECT_TRUE(driven.comesToSay("notice", "reserved"));
    chooseForStep(driven, "a", "Rename");
    driven.answer("Clean");
    EXPECT_EQ(driven.shownAsEdited()->visible, viewsNamed("clean,sobel"));
    EXPECT_EQ(driven.find<QComboBox>("blur.input").currentText(), "clean");

    chooseForStep(driven, "clean", "Bypass");
    EXPECT_TRUE(sameImage(viewOf(driven.shownAsEdited(), "clean"), cv::imread("still.png")));
    chooseForStep(driven, "clean", "Remove");
    EXPECT_EQ(driven.shownAsEdited()->visible, viewsNamed("sobel"));
    EXPECT_EQ(driven.chain().text("blur.input"), "source");

    for (int times = 0; times < 4; ++times)
        driven.press(Qt::Key_Z, Qt::ControlModifier);
    EXPECT_TRUE(driven.studio().onScreen() == first);
    EXPECT_FALSE(driven.studio().editor().canUndo());
}

TEST_F(Chaining, TheProbeFollowsAPixelThroughTheWholeChain)
{
    DrivenWindow driven("still.png --add sharp=kernel --add soft=blur --add edges=sobel --add "
                        "strong=threshold --views strong");
    driven.window().resize(1280, 720);
    driven.shown();
    driven.press(Qt::Key_P);
    const Arithmetic& strip = driven.grid().painter().arithmetic();
    ASSERT_TRUE(driven.until([&] { return !strip.steps().empty(); }));
    EXPECT_THAT(driven.grid().accessibleDescription().toStdString(),
                testing::MatchesRegex(".*; sharp; .*; soft; .*; Grey of soft; .*; edges; .*; strong; .*"));
}

TEST_F(Chaining, TheSameCommandWorksTwiceAndItsStepsAreRemembered)
{
    for (const char* flags : {" --add a=blur --set a.sigma=3", " --add a=blur --set a.sigma=3", ""}) {
        DrivenWindow driven(std::string("still.png") + flags);
        EXPECT_TRUE(driven.shown()->chain == chainOf({"+a=blur", "a.sigma=3"}));
        EXPECT_EQ(driven.shown()->visible, viewsNamed("source,a"));
    }
}

} // namespace
} // namespace kernelcam::test
