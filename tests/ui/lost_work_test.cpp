#include "chain/preset_store.h"
#include "show/show_file.h"
#include "support/kernels.h"
#include "window_support/driven_window.h"

#include <QLineEdit>
#include <QListWidget>
#include <QMenu>
#include <QPlainTextEdit>
#include <QtTest/qtestsystem.h>
#include <fmt/format.h>
#include <opencv2/imgcodecs.hpp>
#include <sys/resource.h>

#include <csignal>
#include <random>

// Text that a user has typed is never gone unless they threw it away.
namespace kernelcam::test {
namespace {

namespace fs = std::filesystem;

class TypedWork : public Sandbox {
protected:
    TypedWork()
    {
        cv::imwrite("in.png", cv::Mat(48, 64, CV_8UC1, cv::Scalar(100)));
        writeText("k.cu", greyKernel("out[i] = in[i] + 1;"));
    }

    static QPlainTextEdit& editorOf(DrivenWindow& driven)
    {
        return driven.find<QPlainTextEdit>("codeEditor");
    }
    static std::string textIn(DrivenWindow& driven) { return editorOf(driven).toPlainText().toStdString(); }

    static void type(DrivenWindow& driven, const std::string& words)
    {
        if (driven.studio().code().step() == nullptr)
            driven.studio().code().open("gallery:neon");
        editorOf(driven).moveCursor(QTextCursor::End);
        QTest::keyClicks(&editorOf(driven), QString::fromStdString(words));
    }

    static void addSlide(DrivenWindow& driven, const std::string& caption)
    {
        driven.shown();
        driven.find<QAction>("addSlide").trigger();
        QTest::keyClicks(&driven.find<QLineEdit>("slideCaption"), QString::fromStdString(caption));
    }

    static QList<QAction*> itemsOf(DrivenWindow& driven, const char* menu)
    {
        Q_EMIT driven.find<QMenu>(menu).aboutToShow();
        return driven.find<QMenu>(menu).actions();
    }

    // Returns all the kernels and captions that the two menus of drafts lead to.
    static std::string everyDraft()
    {
        std::string all;
        for (const Path& kernel : newestFilesIn(KernelDrafts::folder(), ".cu"))
            all += textOf(kernel);
        for (const Path& show : newestFilesIn(ShowDraft::folder(), ".toml")) {
            for (const Slide& slide : loadShow(show))
                all += slide.caption.value_or("");
        }
        return all;
    }
};

TEST_F(TypedWork, AShowNeverReachesTheSavedStateAndSlidesShareTheUndoHistory)
{
    DrivenWindow driven("in.png --add mine=median");
    const Chain own = driven.chain();
    driven.studio().show().open("tour");
    driven.studio().show().next();
    ASSERT_NE(driven.chain(), own);
    EXPECT_EQ(driven.studio().store().state().chain, own);

    const int count = driven.studio().show().deck().count();
    driven.studio().show().remove();
    driven.studio().show().stop();
    EXPECT_EQ(driven.chain(), own);
    driven.press(Qt::Key_Z, Qt::ControlModifier);
    EXPECT_EQ(driven.studio().show().deck().count(), count);
    driven.press(Qt::Key_Y, Qt::ControlModifier);
    EXPECT_EQ(driven.studio().show().deck().count(), count - 1);
}

TEST_F(TypedWork, AKernelThatAPresetOrAShowReplacesIsOfferedAgain)
{
    for (const std::string replacer : {"--preset classic", "--show tour", ""}) {
        fs::remove_all(configFolder());
        std::optional<DrivenWindow> driven(std::in_place, "in.png");
        type(*driven, "// mine");
        if (replacer.empty())
            driven->studio().editor().usePreset(builtInPreset("outlines"));
        else
            driven.emplace("in.png " + replacer);
        EXPECT_TRUE(driven->comesToSay("notice", "Earlier drafts")) << replacer;
        driven.emplace("in.png --preset classic");
        itemsOf(*driven, "kernelDrafts").front()->trigger();
        EXPECT_THAT(textIn(*driven), testing::EndsWith("// mine")) << replacer;
    }
}

TEST_F(TypedWork, UnsavedEditsAreMarkedAndSurviveARestartAndATouch)
{
    std::optional<DrivenWindow> driven(std::in_place, "in.png --code k.cu");
    EXPECT_EQ(driven->says("codeFile"), "k.cu");
    type(*driven, "// mine");
    ASSERT_TRUE(driven->until([&] { return driven->chain().text("k.text").ends_with("// mine"); }));
    driven.emplace("in.png --code k.cu");
    EXPECT_THAT(textIn(*driven), testing::EndsWith("// mine"));
    EXPECT_EQ(driven->says("codeFile"), "k.cu, unsaved");

    writeText("k.cu", textOf("k.cu"));
    QTest::qWait(300);
    EXPECT_THAT(textIn(*driven), testing::EndsWith("// mine"));
    QTest::keyClick(&editorOf(*driven), Qt::Key_S, Qt::ControlModifier);
    EXPECT_THAT(textOf("k.cu"), testing::EndsWith("// mine"));
    EXPECT_EQ(driven->says("codeFile"), "k.cu");
}

TEST_F(TypedWork, AFileThatChangedWhileTheWindowWasClosedIsReadAgain)
{
    std::optional<DrivenWindow> driven(std::in_place, "in.png --code k.cu");
    type(*driven, "// mine");
    driven.reset();
    const std::string newer = greyKernel("out[i] = 7;");
    writeText("k.cu", newer);
    driven.emplace("in.png");
    EXPECT_EQ(textIn(*driven), newer);
    QTest::keyClick(&editorOf(*driven), Qt::Key_S, Qt::ControlModifier);
    EXPECT_EQ(textOf("k.cu"), newer);
    EXPECT_THAT(everyDraft(), HasSubstr("// mine"));
}

TEST_F(TypedWork, WhenBothHaveChangedSavingAsksAndKeepsTheOtherText)
{
    DrivenWindow driven("in.png --code k.cu");
    type(driven, "// mine");
    writeText("k.cu", greyKernel("out[i] = 7; // theirs"));
    ASSERT_TRUE(driven.comesToSay("notice", "Another program has changed k.cu"));
    QTest::keyClick(&editorOf(driven), Qt::Key_S, Qt::ControlModifier);
    EXPECT_THAT(textOf("k.cu"), HasSubstr("// theirs"));
    DrivenWindow::answer("Replace");
    EXPECT_THAT(textOf("k.cu"), testing::EndsWith("// mine"));
    EXPECT_THAT(everyDraft(), HasSubstr("// theirs"));
}

TEST_F(TypedWork, TwoWindowsKeepEachOthersKernelsSettingsAndSlides)
{
    {
        DrivenWindow second("in.png");
        {
            DrivenWindow first("in.png --code k.cu");
            type(first, "// mine");
            addSlide(first, "First");
        }
        second.studio().editor().set("blur.sigma", "3");
        addSlide(second, "Second");
    }
    DrivenWindow next("in.png --views k");
    EXPECT_THAT(textIn(next), testing::EndsWith("// mine"));
    EXPECT_EQ(next.chain().text("blur.sigma"), "3");
    EXPECT_EQ(next.find<QListWidget>("slides").item(0)->text(), "1  Second");
    itemsOf(next, "unsavedSlides").at(1)->trigger();
    EXPECT_EQ(next.find<QListWidget>("slides").item(0)->text(), "1  First");
}

TEST_F(TypedWork, ACaptionNeedsNoEnterAndAShowTellsOfItsUnsavedChanges)
{
    writeText("talk.toml", "[[slide]]\ncaption = 'Old'\n");
    std::optional<DrivenWindow> driven(std::in_place, "in.png --show talk.toml");
    addSlide(*driven, "Two words");
    addSlide(*driven, "Three");
    driven.emplace("in.png --show talk.toml");
    EXPECT_TRUE(driven->comesToSay("notice", "unsaved changes"));
    itemsOf(*driven, "unsavedSlides").front()->trigger();
    SlideDeck& deck = driven->studio().show().deck();
    ASSERT_EQ(deck.count(), 3);
    EXPECT_EQ(deck.slides()[1].caption, "Two words");
    deck.saveAs(deck.file());
    EXPECT_TRUE(driven->until([] { return everyDraft().empty(); }));
    EXPECT_EQ(loadShow("talk.toml").size(), 3U);
}

TEST_F(TypedWork, TheLargestShowOpensAgainIfItsSlidesShareALongKernel)
{
    const std::string code = greyKernel("out[i] = 1; //" + std::string(maxCodeBytes - 500, '/'));
    const Slide slide{.chain = parsePreset(formatPreset(chainOf({"+k=code", "k.text=" + code}), {}), "")};
    Notices notices;
    SlideDeck deck(notices);
    deck.replace(Slides(maxSlides - 1, slide), {});
    deck.insert(0, slide);
    deck.flush();
    const Slides again = loadShow(ShowDraft::usualFile());
    ASSERT_EQ(again.size(), maxSlides);
    EXPECT_EQ(again.back().chain.value_or(Preset()).chain.text("k.text"), code);
}

TEST_F(TypedWork, ASaveThatFailsIsReportedAndTriedAgain)
{
    DrivenWindow driven("in.png --code k.cu");
    rlimit usual{};
    getrlimit(RLIMIT_FSIZE, &usual);
    ASSERT_TRUE(driven.until([&] {
        return fs::exists(savedStatePath()) && driven.studio().code().state() == CodeSession::State::Running;
    }));
    const auto handler = std::signal(SIGXFSZ, SIG_IGN);
    const rlimit full{1, usual.rlim_max};
    setrlimit(RLIMIT_FSIZE, &full);
    type(driven, "// mine");
    const bool isTold = driven.comesToSay("notice", "could not be saved");
    setrlimit(RLIMIT_FSIZE, &usual);
    std::signal(SIGXFSZ, handler);
    EXPECT_TRUE(isTold);
    EXPECT_TRUE(driven.until([] { return everyDraft().find("// mine") != std::string::npos; }));
}

class RandomWork : public TypedWork, public testing::WithParamInterface<unsigned> {};
INSTANTIATE_TEST_SUITE_P(Seed, RandomWork, testing::Range(1U, 5U));

TEST_P(RandomWork, AllThatWasTypedOverASecondAgoSurvivesRestartsAndKills)
{
    writeText("talk.toml", "[[slide]]\npreset = 'code'\n[[slide]]\npreset = 'outlines'\n");
    std::mt19937 random(GetParam());
    const auto oneOf = [&](const auto& choices) { return choices[random() % choices.size()]; };
    const std::array lines{"in.png", "in.png --code k.cu", "in.png --preset classic",
                           "in.png --show talk.toml"};
    std::array<std::optional<DrivenWindow>, 2> windows;
    std::vector<std::string> typed;
    const auto newWords = [&] { return typed.emplace_back(fmt::format("<{}>", typed.size())); };
    const auto expectAllKept = [&] {
        const std::string drafts = everyDraft();
        for (const std::string& words : typed)
            EXPECT_NE(drafts.find(words), std::string::npos) << words;
    };

    for (int turn = 0; turn < 45; ++turn) {
        std::optional<DrivenWindow>& window = windows.at(random() % (1 + GetParam() % 2));
        if (!window)
            window.emplace(oneOf(lines));
        Studio& studio = window->studio();
        const std::vector<std::function<void()>> actions{
            [&] { type(*window, "/*" + newWords() + "*/"); },
            [&] { type(*window, newWords()); }, // This does not compile.
            [&] { addSlide(*window, newWords()); },
            [&] { studio.editor().usePreset(builtInPreset(oneOf(std::array{"code", "people"}))); },
            [&] { studio.editor().undo(); },
            [&] { studio.code().open(oneOf(std::array{"k.cu", "gallery:neon"})); },
            [&] { studio.code().saveAs("k.cu"); },
            [&] { writeText("k.cu", greyKernel(fmt::format("out[i] = {};", turn))); },
            [&] { studio.show().open("talk.toml"); },
            [&] { studio.show().next(); },
            [&] { studio.show().close(); },
            [&] { window.reset(); },
            [&] {
                // A kill leaves the files as they are, so what the windows write as they close is undone.
                QTest::qWait(1000);
                fs::create_directories(configFolder());
                fs::copy(configFolder(), "at the kill", fs::copy_options::recursive);
                for (auto& each : windows)
                    each.reset();
                fs::remove_all(configFolder());
                fs::rename("at the kill", configFolder());
                expectAllKept();
            },
        };
        const std::size_t chosen = random() % (actions.size() + 3) % actions.size();
        SCOPED_TRACE(fmt::format("turn {}, action {}", turn, chosen));
        if (studio.code().state() == CodeSession::State::NeedsConsent)
            studio.code().consent();
        actions[chosen]();
        QTest::qWait(static_cast<int>(random() % 120));
    }
    for (auto& each : windows)
        each.reset();
    EXPECT_GT(typed.size(), 8U);
    expectAllKept();
}

} // namespace
} // namespace kernelcam::test
