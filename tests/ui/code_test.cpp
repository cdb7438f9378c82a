#include "chain/preset_store.h"
#include "support/kernels.h"
#include "window_support/driven_window.h"
#include <QFileDialog>
#include <QLineEdit>
#include <QMenu>
#include <QPlainTextEdit>
#include <QPushButton>
#include <fmt/format.h>
#include <opencv2/imgcodecs.hpp>

namespace kernelcam::test {

namespace {

class Coding : public Sandbox {
protected:
    Coding()
    {
        cv::imwrite("in.png", cv::Mat(48, 64, CV_8UC1, cv::Scalar(100)));
        writeText("k.cu", greyKernel("out[i] = in[i] + 1;"));
    }

    static bool comesToShow(DrivenWindow& driven, int level, const std::string& view = "k")
    {
        return DrivenWindow::until([&] {
            const SharedResult result = driven.grid().shown().result;
            return result && result->has(view) && viewOf(result, view).data[0] == level;
        });
    }

    // Types just before the semicolon at the end of line 7.
    static QPlainTextEdit& type(DrivenWindow& driven, const QString& keys, int rubbedOut = 0)
    {
        auto& editor = driven.find<QPlainTextEdit>("codeEditor");
        EXPECT_TRUE(DrivenWindow::until([&] { return editor.isVisible() && editor.blockCount() > 7; }));
        editor.setFocus();
        QTest::keyClick(&editor, Qt::Key_Home, Qt::ControlModifier);
        for (int line = 0; line < 7; ++line)
            QTest::keyClick(&editor, Qt::Key_Down);
        QTest::keyClick(&editor, Qt::Key_Left);
        QTest::keyClick(&editor, Qt::Key_Left);
        for (; rubbedOut > 0; --rubbedOut)
            QTest::keyClick(&editor, Qt::Key_Backspace);
        QTest::keyClicks(&editor, keys);
        return editor;
    }
};

TEST_F(Coding, AKernelIsTypedBrokenAndMended)
{
    DrivenWindow driven("in.png --code k.cu");
    ASSERT_TRUE(comesToShow(driven, 101));
    type(driven, "0");
    EXPECT_TRUE(comesToShow(driven, 110));

    QPlainTextEdit& editor = type(driven, " + oops");
    EXPECT_TRUE(driven.comesToSay("codeState", "k.cu:7: "));
    ASSERT_EQ(editor.extraSelections().size(), 1);
    EXPECT_EQ(editor.extraSelections().front().cursor.blockNumber(), 6);
    EXPECT_TRUE(comesToShow(driven, 110));

    type(driven, "5", 4);
    EXPECT_TRUE(comesToShow(driven, 115));
    EXPECT_TRUE(driven.comesToSay("codeState", "Running on the CPU"));
    EXPECT_TRUE(driven.comesToSay("codeFigures", "GB/s"));
    EXPECT_TRUE(editor.extraSelections().empty());

    driven.choose("codeCheck", "Grey");
    EXPECT_TRUE(driven.comesToSay("codeFigures", "3072 pixels differ · by up to 15"));
    QTest::keyClick(&editor, Qt::Key_S, Qt::ControlModifier);
    EXPECT_EQ(textOf("k.cu"), greyKernel("out[i] = in[i] + 10 + 5;"));
}

TEST_F(Coding, AFindingStandsAtItsLineAndPrintingAppears)
{
    DrivenWindow driven("in.png --code k.cu");
    const QPlainTextEdit& editor = type(driven, R"( + in[i - 1]; if (i == 5) printf("five"))");
    EXPECT_TRUE(
        driven.comesToSay("codeState", "k.cu:7: Thread (0, 0) of block (0, 0) reads pixel (-1, 0) of in"));
    ASSERT_EQ(editor.extraSelections().size(), 1);
    EXPECT_EQ(editor.extraSelections().front().cursor.blockNumber(), 6);
    EXPECT_TRUE(DrivenWindow::until(
        [&] { return driven.find<QPlainTextEdit>("codePrinted").toPlainText() == "five"; }));
}

TEST_F(Coding, ChoosingAMeaningWritesItsLine)
{
    writeText("k.cu", greyKernel("out[i] = knob;", "", ", int knob"));
    DrivenWindow driven("in.png --code k.cu");
    ASSERT_TRUE(driven.until([&] { return driven.find<QLabel>("codeReading").text().contains(">slider<"); }));
    Q_EMIT driven.find<QLabel>("codeReading").linkActivated("0/4");
    auto& meanings = driven.find<QMenu>("meanings");
    meanings.actions().at(1)->trigger();
    meanings.close();
    EXPECT_TRUE(comesToShow(driven, 48));
    EXPECT_THAT(driven.studio().code().text(), testing::StartsWith("// bind: knob height\n"));
}

TEST_F(Coding, TheEditorCommentsFindsAndReplaces)
{
    DrivenWindow driven("in.png --code k.cu");
    QPlainTextEdit& editor = type(driven, "");
    QTest::keyClick(&editor, Qt::Key_Slash, Qt::ControlModifier);
    EXPECT_EQ(editor.toPlainText().toStdString(), greyKernel("// out[i] = in[i] + 1;"));
    QTest::keyClick(&editor, Qt::Key_Slash, Qt::ControlModifier);
    QTest::keyClick(&editor, Qt::Key_F, Qt::ControlModifier);
    QTest::keyClicks(&driven.find<QLineEdit>("findText"), "+ 1");
    EXPECT_EQ(editor.textCursor().selectedText(), "+ 1");
    QTest::keyClicks(&driven.find<QLineEdit>("replaceText"), "+ 1 + 1");
    driven.find<QPushButton>("replaceAll").click();
    EXPECT_TRUE(comesToShow(driven, 102));
}

TEST_F(Coding, EachLessonTurnsGreenOnlyOnceItIsSolvedAndStaysSo)
{
    const std::vector<std::pair<std::string, std::string>> solutions{
        {"= in[i];", "= 255 - in[i];"},
        {"// Return here", "if (x >= width || y >= height) return; //"},
        {"p.x, p.y, p.z", "p.z, p.y, p.x"},
        {"sum += in[v * width + x]",
         "for (int d = -2; d <= 2; ++d) sum += in[v * width + mirror(x + d, width)]"},
        {"// One line", "__syncthreads(); //"},
        {"// If i < half", "if (i < half) part[i] += part[i + half]; //"}};
    {
        DrivenWindow driven("--show learn --mode 160x120");
        CodeSession& code = driven.studio().code();
        for (const auto& [gap, answer] : solutions) {
            SCOPED_TRACE(answer);
            ASSERT_TRUE(DrivenWindow::until([&] { return code.state() == CodeSession::State::Running; }));
            driven.shown([&](const Result& shown) {
                return shown.chain == driven.chain() &&
                       shown.output.reportOf("mine")->status.state == StepState::Fine;
            });
            EXPECT_EQ(driven.studio().stage().state().verdict, Verdict::Open);
            code.type(code.text().replace(code.text().find(gap), gap.size(), answer));
            EXPECT_TRUE(DrivenWindow::until(
                [&] { return driven.studio().stage().state().verdict == Verdict::Passed; }));
            driven.studio().show().next();
        }
    }
    DrivenWindow again("--show learn --mode 160x120");
    EXPECT_THAT(again.studio().code().text(), HasSubstr("255 - in[i]"));
    EXPECT_EQ(again.studio().store().state().code.passed.size(), solutions.size());
}

TEST_F(Coding, AnotherEditorsSavesArriveWithTheirSliders)
{
    DrivenWindow driven("in.png --code k.cu");
    ASSERT_TRUE(comesToShow(driven, 101));
    for (const int level : {20, 30}) {
        writeText("new", greyKernel("out[i] = level;", fmt::format("// slider: level 0 50 {}", level),
                                    ", int level"));
        std::filesystem::rename("new", "k.cu");
        ASSERT_TRUE(comesToShow(driven, level));
    }
    driven.settle();
    driven.drag("k.level", 1);
    EXPECT_TRUE(comesToShow(driven, 50));
}

TEST_F(Coding, ADraftThatDoesNotCompileIsOnDiskWithoutQuitting)
{
    std::string atTheCrash;
    {
        DrivenWindow driven("in.png --code k.cu");
        type(driven, " + half a thought");
        ASSERT_TRUE(DrivenWindow::until([] {
            return std::filesystem::exists(savedStatePath()) &&
                   textOf(savedStatePath()).find("half a thought") != std::string::npos;
        }));
        atTheCrash = textOf(savedStatePath());
    }
    writeText(savedStatePath(), atTheCrash);
    DrivenWindow again("in.png");
    EXPECT_TRUE(comesToShow(again, 101));
    EXPECT_THAT(type(again, "").toPlainText().toStdString(), HasSubstr("1 + half a thought;"));
}

TEST_F(Coding, ADraftStaysWithAStepThatIsRenamed)
{
    DrivenWindow driven("in.png --code k.cu");
    type(driven, " + half a thought");
    ChainEditor& editor = driven.studio().editor();
    editor.renameStep("k", "mine");
    ASSERT_NE(editor.chain().findStep("mine"), nullptr);
    EXPECT_THAT(driven.studio().code().text(), HasSubstr("half a thought"));
    editor.undo();
    ASSERT_NE(editor.chain().findStep("k"), nullptr);
    EXPECT_THAT(driven.studio().code().text(), HasSubstr("half a thought"));
}

TEST_F(Coding, APresetsCodeIsShownAndNotRunUntilTheUserAgrees)
{
    writeText("theirs.toml", "version = 2\n[k]\nfilter = 'code'\nfile = 'k.cu'\n");
    DrivenWindow driven("in.png --preset theirs.toml");
    EXPECT_TRUE(driven.comesToSay("codeState", "Read it before you run it"));
    EXPECT_EQ(type(driven, "9").toPlainText().toStdString(), textOf("k.cu"));
    EXPECT_NE(driven.shown()->output.firstRefusal(), nullptr);
    QTest::mouseClick(&driven.find<QPushButton>("runCode"), Qt::LeftButton);
    EXPECT_TRUE(comesToShow(driven, 101));

    // The preset chose that file, so saving asks where to.
    QTest::keyClick(&type(driven, "9"), Qt::Key_S, Qt::ControlModifier);
    EXPECT_NE(driven.window().findChild<QFileDialog*>(), nullptr);
    EXPECT_EQ(textOf("k.cu"), greyKernel("out[i] = in[i] + 1;"));
}

TEST_F(Coding, TheWorkspaceOpensOnAKernelThatRunsAndOffersTheGallery)
{
    DrivenWindow driven("in.png");
    EXPECT_FALSE(driven.find<QWidget>("codePanel").isVisible());
    driven.visit("Code");
    ASSERT_TRUE(comesToShow(driven, 150, "mine"));
    DrivenWindow::clickMenu(driven.find<QPushButton>("gallery"), "invert");
    EXPECT_TRUE(comesToShow(driven, 155, "mine"));
    driven.press(Qt::Key_Z, Qt::ControlModifier);
    EXPECT_TRUE(comesToShow(driven, 150, "mine"));
}

TEST_F(Coding, TheOtherViewsGoOnWhileAKernelHangs)
{
    writeText("k.cu", greyKernel("while (true) {}"));
    DrivenWindow driven("scene:demo --mode 160x120@30 --code k.cu");
    const auto isBehind = [](const Result& result) {
        return result.output.reportOf("k")->status.reason == "running behind";
    };
    const double time = driven.shown(isBehind)->frame.time;
    driven.shown([&](const Result& result) { return isBehind(result) && result.frame.time > time; });
    EXPECT_TRUE(driven.comesToSay("codeState", "a loop that never ends"));
}

} // namespace

} // namespace kernelcam::test
