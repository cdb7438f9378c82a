// These test network cameras, files over HTTP and GStreamer. Frames are stamped as they arrive, so the tests
// run in real time.
#include "end_to_end/program.h"
#include "support/loopback_server.h"
#include "support/requirements.h"

#include <fmt/format.h>
#include <opencv2/imgcodecs.hpp>

#include <sys/stat.h>

#include <list>
#include <numeric>

namespace kernelcam::test {
namespace {

class Live : public Program {
protected:
    using Client = LoopbackServer::Connection;

    static constexpr std::string_view multipart = "multipart/x-mixed-replace;boundary=edge";

    static std::string jpeg(int seed)
    {
        cv::Mat picture(48, 64, CV_8UC3);
        cv::RNG(seed + 1).fill(picture, cv::RNG::UNIFORM, 0, 256);
        std::vector<std::uint8_t> bytes;
        cv::imencode(".jpg", picture, bytes);
        return {bytes.begin(), bytes.end()};
    }

    static std::string withHeaders(const std::string& body)
    {
        return fmt::format("Content-Type: image/jpeg\r\nContent-Length: {}\r\n\r\n{}", body.size(), body);
    }

    static std::string part(const std::string& body) { return "--edge\r\n" + withHeaders(body) + "\r\n"; }

    // Sends one piece after another, by the clock, until the client goes.
    static void film(const Client& client, std::string_view type, int fps,
                     const std::function<std::string(int)>& piece)
    {
        client.readRequest();
        client.send(fmt::format("HTTP/1.0 200 OK\r\nContent-Type: {}\r\n\r\n", type));
        const auto start = std::chrono::steady_clock::now();
        for (int frame = 0; client.send(piece(frame)); ++frame)
            std::this_thread::sleep_until(start + std::chrono::microseconds(1'000'000 / fps) * (frame + 1));
    }

    // A run that would otherwise wait for ever fails instead.
    static Arguments reading(const LoopbackServer& server, const std::string& text)
    {
        Arguments arguments =
            command(fmt::format("process http://{}/{} --views grey --stats -", server.address(), text));
        arguments.insert(arguments.begin(), {"timeout", "-s", "KILL", "40"});
        return arguments;
    }
};

TEST_F(Live, EveryStyleOfMjpegPlaysInTrueTimeAtItsMeasuredRate)
{
    const std::map<std::string, std::function<std::string(int)>> styles{
        {"plain", [](int frame) { return part(jpeg(frame)); }},
        {"trailing", [](int frame) { return withHeaders(jpeg(frame)) + "\r\n--edge\r\n"; }},
        {"lengthless",
         [](int frame) { return "--edge\r\nContent-Type: image/jpeg\r\n\r\n" + jpeg(frame) + "\r\n"; }},
        {"bare", jpeg}};
    std::list<LoopbackServer> servers;
    std::map<std::string, Child> runs;
    for (const auto& style : styles) {
        servers.emplace_back([&style](const Client& client) {
            film(client, style.first == "bare" ? "video/x-motion-jpeg" : multipart, 10, style.second);
        });
        runs.try_emplace(style.first, reading(servers.back(), "video --duration 3"));
    }
    for (auto& [name, child] : runs) {
        Report report = reportOf(child.wait());
        ASSERT_FALSE(report.stats.is_null()) << name;
        EXPECT_NEAR(report.stats["source"]["fps"].get<double>(), 10, 3) << name;
        EXPECT_NEAR(report.stats["frames"]["processed"].get<double>(), 30, 9) << name;
    }
}

TEST_F(Live, FramesKeepTheirArrivalTimesWhileTheRunIsHeldUp)
{
    // Opening the video blocks until the pipe is read, and soon the whole pipeline waits for it.
    ASSERT_EQ(mkfifo("held.mp4", 0600), 0);
    std::atomic<int> sent = 0;
    const LoopbackServer server([&](const Client& client) {
        film(client, multipart, 30, [&](int frame) { return part(jpeg(sent = frame)); });
    });
    Child child(reading(server, "video --frames 60 --overwrite -o held.mp4 --take take.mkv"));
    ASSERT_TRUE(eventually([&] { return sent >= 50; }));
    Child drain({"cat", "held.mp4"});
    reportOf(child.wait());

    // Frames that were stamped as they were taken would come in a bunch, with a long gap before it.
    std::vector<double> steps = Footage("take.mkv").times();
    std::adjacent_difference(steps.begin(), steps.end(), steps.begin());
    std::ranges::sort(steps);
    EXPECT_NEAR(steps.at(steps.size() / 2), 1.0 / 30, 0.005);
}

TEST_F(Live, ASinglePictureIsFetchedAgainAndAgainWhileThereIsALimit)
{
    int requests = 0;
    const LoopbackServer server([&](const Client& client) {
        client.readRequest();
        client.send("HTTP/1.0 200 OK\r\n" + withHeaders(jpeg(requests++)));
    });
    EXPECT_EQ(reportOf(Child(reading(server, "shot.jpg --frames 5")).wait()).stats["frames"]["processed"], 5);
    EXPECT_EQ(reportOf(Child(reading(server, "shot.jpg")).wait()).stats["frames"]["processed"], 1);
}

TEST_F(Live, CutOffJpegsAreCountedAndJunkEndsInAReconnection)
{
    int connections = 0;
    const LoopbackServer server([&](const Client& client) {
        const bool isFirst = connections++ == 0;
        film(client, multipart, 100, [&](int frame) {
            if (isFirst && frame >= 6)
                return part(std::string(500, 'j'));
            return part(jpeg(frame).substr(0, isFirst && frame % 2 == 1 ? 1200 : std::string::npos));
        });
    });
    Report report = reportOf(Child(reading(server, "video --frames 10")).wait());
    EXPECT_GE(report.stats["dropped"]["source"], 3);
    EXPECT_EQ(report.stats["source"]["reconnects"], 1);
    EXPECT_THAT(report.said, HasSubstr("damaged frame"));
}

TEST_F(Live, AFileWhoseConnectionDropsIsResumedWithItsSoundOrFails)
{
    const std::string clip =
        ffmpeg("-f lavfi -i testsrc2=s=160x120:d=4 -f lavfi -i sine=d=4 -c:a aac -f matroska -");
    for (const bool takesRanges : {true, false}) {
        const LoopbackServer server([&](const Client& client) {
            const std::string request = client.readRequest();
            const std::size_t range = request.find("bytes=");
            const std::size_t from =
                takesRanges && range != std::string::npos ? std::stoul(request.substr(range + 6)) : 0;
            client.send(takesRanges
                            ? fmt::format("HTTP/1.1 206 Partial Content\r\nContent-Range: bytes {}-{}/{}\r\n",
                                          from, clip.size() - 1, clip.size())
                            : "HTTP/1.1 200 OK\r\n");
            client.send(fmt::format("Content-Length: {}\r\nConnection: close\r\n\r\n{}", clip.size() - from,
                                    clip.substr(from, from == 0 ? clip.size() / 2 : std::string::npos)));
        });
        const Outcome outcome = Child(reading(server, "clip.mkv --overwrite -o o.mkv")).wait();
        if (takesRanges) {
            EXPECT_EQ(reportOf(outcome).stats["frames"]["processed"], 100);
            EXPECT_GT(ffmpeg("-i o.mkv -map 0:a -f s8 -").size(), 44000U * 4);
        } else {
            EXPECT_EQ(outcome.status, 1);
            EXPECT_THAT(outcome.err, HasSubstr("broke part of the way through"));
        }
    }
}

TEST_F(Live, GstreamersBuffersKeepTheirTimesAndItsFailureIsAnError)
{
    const auto play = [](const std::string& element) {
        return Child({path(), "process",
                      "gst:videotestsrc num-buffers=15 ! video/x-raw,width=64,height=48,framerate=15/1 ! " +
                          element,
                      "--overwrite", "-o", "o.mkv"})
            .wait();
    };
    const Outcome mislabelled = play("capssetter caps=video/x-raw,framerate=30/1");
    if (mislabelled.err.find("built without GStreamer") != std::string::npos)
        SKIP_FOR_LACK_OF("tools", mislabelled.err);
    EXPECT_NEAR(Footage("o.mkv").duration(), 1, 0.07) << mislabelled.err;
    const Outcome failed = play("identity error-after=8");
    EXPECT_EQ(failed.status, 1);
    EXPECT_THAT(failed.err, HasSubstr("has failed while running"));
}

} // namespace
} // namespace kernelcam::test
