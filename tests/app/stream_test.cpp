#include "common/folders.h"
#include "common/secrets.h"
#include "support/loopback_server.h"
#include "support/programs.h"
#include "support/requirements.h"
#include "support/rig.h"

#include <fmt/format.h>

namespace kernelcam::test {
namespace {

using Connection = LoopbackServer::Connection;

class Streams : public Sandbox {};

// Plays an IP camera that wants the login ann:s3cret, and hangs up after each 25 frames.
void serveMjpeg(const Connection& client, const std::string& jpeg)
{
    if (client.readRequest().find("Basic YW5uOnMzY3JldA==") == std::string::npos) {
        client.send("HTTP/1.0 401 Unauthorized\r\nWWW-Authenticate: Basic realm=\"camera\"\r\nConnection: "
                    "close\r\n\r\n");
        return;
    }
    client.send("HTTP/1.0 200 OK\r\nContent-Type: multipart/x-mixed-replace; boundary=next\r\n\r\n");
    const std::string part = fmt::format(
        "--next\r\nContent-Type: image/jpeg\r\nContent-Length: {}\r\n\r\n{}\r\n", jpeg.size(), jpeg);
    for (int frame = 0; frame < 25; ++frame)
        client.send(part);
}

// Answers until PLAY, sends MPEG-TS in RTP over the same connection, and then falls silent.
void serveRtsp(const Connection& client, std::string_view transportStream)
{
    std::string request;
    for (int number = 1; !request.starts_with("PLAY"); ++number) {
        request = client.readRequest();
        const std::string body =
            request.starts_with("DESCRIBE") ? "v=0\r\ns=test\r\nm=video 0 RTP/AVP 33\r\n" : "";
        if (request.empty() ||
            !client.send(
                fmt::format("RTSP/1.0 200 OK\r\nCSeq: {}\r\nSession: 1\r\nTransport: RTP/AVP/TCP;unicast;"
                            "interleaved=0-1\r\nContent-Length: {}\r\n\r\n{}",
                            number, body.size(), body)))
            return;
    }
    constexpr std::size_t packetBytes = 188;
    for (std::size_t index = 0; index * packetBytes < transportStream.size(); ++index) {
        std::string header{'$',
                           0,
                           0,
                           static_cast<char>(12 + packetBytes),
                           static_cast<char>(0x80),
                           33,
                           static_cast<char>(index >> 8),
                           static_cast<char>(index)};
        header.resize(16);
        client.send(header.append(transportStream.substr(index * packetBytes, packetBytes)));
    }
    client.fallSilent();
}

TEST_F(Streams, HttpLogsInReconnectsAndKeepsThePasswordToItself)
{
    const std::string jpeg = ffmpeg("-f lavfi -i color=0x20C040:s=64x48 -frames:v 1 -f mjpeg -");
    const LoopbackServer server([&](const Connection& client) { serveMjpeg(client, jpeg); });
    Rig rig(Rig::Batch, 60);
    const std::vector<SharedResult> results =
        rig.play("http://ann:s3cret@" + server.address() + "/video?token=s3cret");
    ASSERT_EQ(results.size(), 60U) << rig.status().problem;
    EXPECT_TRUE(sameImage(viewOf(results.back()), cv::Mat(48, 64, CV_8UC3, cv::Scalar(64, 192, 32)), 4));
    EXPECT_EQ(rig.status().reconnects, 2);
    EXPECT_TRUE(
        std::ranges::is_sorted(results, {}, [](const SharedResult& result) { return result->frame.time; }));
    EXPECT_EQ(rig.status().info.name, "http://" + server.address() + "/video?token=***");

    rig.play("http://ann:wrong-s3cret@" + server.address() + "/video");
    EXPECT_THAT(rig.status().problem, HasSubstr("refused the login"));
    EXPECT_THAT(textOf(logFile()), HasSubstr(server.address()));
    EXPECT_THAT(textOf(logFile()) + rig.status().problem, Not(HasSubstr("s3cret")));
}

TEST_F(Streams, RtspTimesOutAndReconnects)
{
    const std::string clip = ffmpeg("-f lavfi -i testsrc2=s=96x64:d=2 -c:v libx264 -bf 0 -f mpegts -");
    const LoopbackServer server([&](const Connection& client) { serveRtsp(client, clip); });
    Rig rig(Rig::Batch);
    rig.open("rtsp://" + server.address() + "/live");
    EXPECT_EQ(rig.next()->size(), (Size{96, 64}));
    ASSERT_TRUE(rig.clock().hurryUntil([&] { return rig.status().state == SourceState::Waiting; }));
    EXPECT_THAT(rig.status().problem, HasSubstr("timed out"));
    EXPECT_TRUE(eventually([&] { return rig.status().reconnects == 1; }));
}

TEST_F(Streams, WhatAStallHasHeldBackIsCaughtUpWithAtOnce)
{
    const std::string clip =
        ffmpeg("-f lavfi -i testsrc2=s=96x64:d=2.8 -c:v libx264 -tune zerolatency -f mpegts -");
    const LoopbackServer server([&](const Connection& client) {
        client.readRequest();
        client.send("HTTP/1.0 200 OK\r\nContent-Type: video/mp2t\r\n\r\n" + clip);
        client.fallSilent();
    });
    Rig rig(Rig::Live);
    rig.clock().stop(); // Frames that were paced by their times would never come.
    rig.open("http://" + server.address() + "/live");
    EXPECT_TRUE(
        eventually([&] { return rig.pipeline().statistics().snapshot()[Stage::Source].passed > 60; }));
}

TEST_F(Streams, AFileOverHttpEnds)
{
    const std::string clip = ffmpeg("-f lavfi -i testsrc2=s=96x64:d=1 -f matroska -");
    const LoopbackServer server([&](const Connection& client) {
        client.readRequest();
        client.send(fmt::format("HTTP/1.0 200 OK\r\nContent-Length: {}\r\n\r\n{}", clip.size(), clip));
    });
    EXPECT_EQ(Rig(Rig::Batch).play("http://" + server.address() + "/clip.mkv").size(), 25U);
}

TEST_F(Streams, OpeningIsCancelledByChoosingAnotherSource)
{
    std::atomic<int> stage = 0;
    const LoopbackServer server([&](const Connection& client) {
        stage = 1;
        client.fallSilent();
        stage = 2;
    });
    Rig rig(Rig::Live);
    rig.clock().stop(); // The stream's own time limit never comes.
    const auto thread = rig.open("http://" + server.address() + "/").threadEnd();
    ASSERT_TRUE(eventually([&] { return stage == 1; }));
    rig.open("scene:demo", "64x36");
    EXPECT_EQ(thread.wait_for(std::chrono::seconds(30)), std::future_status::ready);
    EXPECT_EQ(rig.next()->frame.source->name, "scene:demo");
}

TEST_F(Streams, ALocalPlaylistCannotReachTheNetwork)
{
    std::atomic<bool> reached = false;
    const LoopbackServer server([&](const Connection&) { reached = true; });
    writeText("list.m3u8", "#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\nhttp://" + server.address() +
                               "/a.ts\n#EXT-X-ENDLIST\n");
    EXPECT_TRUE(Rig(Rig::Batch).play("list.m3u8").empty());
    EXPECT_FALSE(reached);
}

TEST_F(Streams, GstreamerPipelinesPlayOrSayWhyNot)
{
    Rig playing(Rig::Batch);
    const auto results =
        playing.play("gst:videotestsrc pattern=red num-buffers=5 ! video/x-raw,width=64,height=48");
    if (playing.status().problem.find("built without GStreamer") != std::string::npos)
        SKIP_FOR_LACK_OF("tools", playing.status().problem);
    ASSERT_EQ(results.size(), 5U);
    EXPECT_TRUE(sameImage(viewOf(results[0]), cv::Mat(48, 64, CV_8UC3, cv::Scalar(0, 0, 255)), 2));
    Rig rig(Rig::Batch);
    rig.play("gst:nonesuch user-pw=s3cret");
    EXPECT_THAT(rig.status().problem, HasSubstr("GStreamer cannot start 'gst:nonesuch user-pw=***'"));
}

TEST(Secrets, AreRemovedHoweverTheyAreWritten)
{
    for (const auto& [text, safe] : std::vector<std::pair<std::string, std::string>>{
             {"rtsp://ann:p@ss/w d@cam/1", "rtsp://cam/1"},
             {"open rtsp://a:b@one and http://c:d@two:80/x", "open rtsp://one and http://two:80/x"},
             {"http://cam/v?user=ann&Password=x&size=2", "http://cam/v?user=ann&Password=***&size=2"},
             {"gst:rtspsrc user-pw=\"a b\" ! fakesink", "gst:rtspsrc user-pw=*** ! fakesink"},
             {"rtsp://cam:554/live, 640x480@30", "rtsp://cam:554/live, 640x480@30"},
             {"rtsp://ann:123/4@cam", "rtsp://cam"},
             {"http://cam/clip@2x.mp4", "http://cam/clip@2x.mp4"},
             {"/clips/key=value@home.mp4", "/clips/key=value@home.mp4"}})
        EXPECT_EQ(withoutSecrets(text), safe);
    EXPECT_EQ(withoutSecrets("rtsp://user:hunter2[:12/ 3@camera/live"), "rtsp://camera/live");
}

} // namespace
} // namespace kernelcam::test
