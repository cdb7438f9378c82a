#include "common/mat.h"
#include "filters/person/model_file.h"
#include "support/loopback_server.h"
#include "support/programs.h"
#include "support/sandbox.h"
#include "support/test_data.h"
#include "window_support/driven_window.h"

#include <QApplication>
#include <QClipboard>
#include <QFileDialog>
#include <QLabel>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QPushButton>
#include <fmt/format.h>
#include <gmock/gmock.h>
#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>

namespace kernelcam::test {
namespace {

enum class Hand : std::uint8_t { Mouse, Keyboard };

// Each job is done from a first start, and every click, drag or shortcut is counted.
class Jobs : public Sandbox, public testing::WithParamInterface<Hand> {
protected:
    ~Jobs() override { EXPECT_LE(actions_, 10); }

    // The caption is that of a button, or the name that a screen reader gives it.
    void use(DrivenWindow& driven, const QString& caption)
    {
        QAbstractButton* found = nullptr;
        ASSERT_TRUE(driven.until([&] {
            for (QAbstractButton* button : driven.window().findChildren<QAbstractButton*>())
                found =
                    button->isVisible() && (button->text() == caption || button->accessibleName() == caption)
                        ? button
                        : found;
            return found != nullptr;
        })) << caption.toStdString();
        actions_ += GetParam() == Hand::Mouse ? 1 : 2;
        if (GetParam() == Hand::Mouse)
            QTest::mouseClick(found, Qt::LeftButton);
        else
            driven.search(caption);
    }

    void serveModel(const std::string& bytes)
    {
        server_.emplace([bytes](const LoopbackServer::Connection& connection) {
            connection.readRequest();
            connection.send(
                fmt::format("HTTP/1.1 200 OK\r\nContent-Length: {}\r\n\r\n{}", bytes.size(), bytes));
        });
        qputenv("KERNELCAM_MODEL_URL", ("http://" + server_->address() + "/model").c_str());
    }

    static std::string model() { return textOf(testData("models") / cachedPersonModel().filename()); }
    void count(int actions) { actions_ += actions; }

private:
    int actions_ = 0;
    std::optional<LoopbackServer> server_;
};

TEST_P(Jobs, BlurTheBackground)
{
    SKIP_WITHOUT_TEST_DATA();
    serveModel(model());
    DrivenWindow driven("scene:demo --mode 640x360@30");
    use(driven, "Blur background");
    EXPECT_TRUE(driven.comesToSay("hint", "Download it from 127.0.0.1?"));
    EXPECT_FALSE(std::filesystem::exists(cachedPersonModel()));
    use(driven, "Download");
    const SharedResult shown = driven.shown([](const Result& result) {
        return result.frame.source->name == "scene:person" && result.has("look") &&
               result.output.firstRefusal() == nullptr;
    });
    EXPECT_EQ(textOf(cachedPersonModel()), model());
    const auto change = [&](cv::Rect part) {
        return cv::norm(asMat(shown->picture("look"))(part), asMat(shown->frame.image)(part), cv::NORM_INF);
    };
    EXPECT_EQ(change({305, 130, 30, 60}), 0) << "This is the face.";
    EXPECT_GT(change({0, 100, 120, 200}), 50);
}

TEST_P(Jobs, ADownloadThatIsNotTheModelIsNotKept)
{
    serveModel("<html>Please log in</html>");
    DrivenWindow driven("scene:demo --mode 160x90@30");
    use(driven, "Blur background");
    use(driven, "Download and use in calls");
    EXPECT_TRUE(driven.comesToSay("notice", "SHA-256 is wrong"));
    EXPECT_FALSE(std::filesystem::exists(cachedPersonModel()));
    EXPECT_TRUE(driven.comesToSay("hint", "Download it"));
}

TEST_P(Jobs, CountTheRedThingsAndSaveTheTable)
{
    cv::Mat things(120, 200, CV_8UC3, cv::Scalar::all(200));
    for (int i = 0; i < 5; ++i)
        cv::circle(things, {20 + 40 * i, 60}, 12,
                   i % 2 == 0 ? cv::Scalar(20, 20, 220) : cv::Scalar(220, 20, 20), cv::FILLED);
    cv::imwrite("things.png", things);
    DrivenWindow driven("things.png");
    use(driven, "Count things");
    ASSERT_TRUE(driven.comesToSay("tableSummary", "3 found"));
    use(driven, "Save the table");
    auto* name = driven.window().findChild<QFileDialog*>()->findChild<QLineEdit*>("fileNameEdit");
    name->setText(QString::fromStdString(std::filesystem::absolute("red.csv")));
    QTest::keyClick(name, Qt::Key_Return);
    count(1);
    EXPECT_EQ(std::ranges::count(textOf("red.csv"), '\n'), 4);
}

TEST_P(Jobs, PasteAKernelAndSeeItsFinding)
{
    DrivenWindow driven("scene:demo --mode 160x90@30");
    use(driven, "Write a kernel");
    auto& editor = driven.find<QPlainTextEdit>("codeEditor");
    ASSERT_TRUE(driven.until([&] { return editor.isVisible(); }));
    QGuiApplication::clipboard()->setText(
        R"(__global__ void shift(const unsigned char* in, unsigned char* out, int width, int height) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < width && y < height) out[y * width + x] = in[y * width + x + 1];
})");
    if (GetParam() == Hand::Mouse)
        QTest::mouseClick(editor.viewport(), Qt::LeftButton);
    else
        driven.search("Type in the editor");
    ASSERT_EQ(driven.window().focusWidget(), &editor);
    driven.press(Qt::Key_A, Qt::ControlModifier);
    driven.press(Qt::Key_V, Qt::ControlModifier);
    count(4);
    EXPECT_TRUE(driven.comesToSay("codeState", "reads pixel (0, 64) of in")) << driven.says("codeState");
}

TEST_P(Jobs, CountPeopleThroughAGate)
{
    ffmpeg("-f lavfi -i "
           "color=gray:160x120:25:d=3,geq=lum=if(lt(hypot(X-(4*N-100)\\,Y-60)\\,14)\\,20\\,140):cb=128:cr="
           "128 -c:v ffv1 walker.mkv");
    DrivenWindow driven("walker.mkv");
    use(driven, "Count people");
    driven.shownAsEdited();
    EXPECT_TRUE(driven.comesToSay("tableSummary", "exited")) << "A gate's heading gives both directions.";
    use(driven, "Analyse");
    ASSERT_TRUE(driven.comesToSay("tableSummary", "in 75 frames"));
    use(driven, "Copy the table");
    EXPECT_THAT(QGuiApplication::clipboard()->text().toStdString(), testing::EndsWith("gate\t0\t0\t1\t0\n"));
}

TEST_P(Jobs, RecordAClip)
{
    DrivenWindow driven("scene:demo --mode 160x90@30");
    driven.shown();
    use(driven, "Start recording");
    ASSERT_TRUE(driven.until(
        [&] { return driven.studio().recordings().status().value_or(RecordingStatus()).seconds > 0.2; }));
    use(driven, "Stop recording");
    ASSERT_TRUE(driven.until([&] { return driven.find<QLabel>("notice").isVisible(); }));
    const auto files = std::filesystem::recursive_directory_iterator(".");
    const auto clip = std::find_if(begin(files), end(files),
                                   [](const auto& file) { return file.path().extension() == ".mp4"; });
    ASSERT_NE(clip, end(files));
    EXPECT_GT(Footage(clip->path()).frames().size(), 1);
}

INSTANTIATE_TEST_SUITE_P(By, Jobs, testing::Values(Hand::Mouse, Hand::Keyboard),
                         [](const auto& hand) { return hand.param == Hand::Mouse ? "Mouse" : "Keyboard"; });

} // namespace
} // namespace kernelcam::test
