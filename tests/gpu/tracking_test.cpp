#include "chain/preset_store.h"
#include "filming.h"
#include "filters/blobs/assignment.h"
#include "support/test_data.h"

#include <fstream>
#include <map>
#include <numbers>
#include <opencv2/videoio.hpp>

namespace kernelcam::test {
namespace {

class Tracking : public Filming {};

TEST_P(Tracking, ThingsThatAreOneBlobForLongKeepTheirIdsAndWithCoastTheirRows)
{
    for (const bool coasts : {false, true}) {
        for (const double step : {0.5, 1.0, 4.0}) {
            const Chain chain = chainOf({"+b=blobs", coasts ? "b.coast=true" : "b.coast=false"});
            int hiddenRows = 0;
            Table table;
            for (int frame = 0; frame * step <= 100; ++frame) {
                const std::vector<cv::Point2d> truth{{30 + frame * step, 40}, {130 - frame * step, 44}};
                table = tableAt(frame / 30.0, discs({160, 90}, truth, 10), chain, "b");
                ASSERT_TRUE(!coasts || table.rowCount() == 2) << step << " at " << frame;
                for (std::size_t row = 0; row < table.rowCount(); ++row) {
                    hiddenRows += static_cast<int>(cellOf(table, row, "hidden"));
                    ASSERT_TRUE(!coasts || cv::norm(placeOf(table, row) - truth[row]) < 5)
                        << step << " at " << frame;
                }
            }
            EXPECT_EQ(hiddenRows > 0, coasts);
            EXPECT_EQ(cellOf(table, 1, "id"), 2);
            EXPECT_NEAR(cellOf(table, 0, "x"), 130, 0.1) << step;
        }
    }
}

TEST_P(Tracking, ColoursTellWhoTurnedBackInsideOneBlob)
{
    const Chain chain = chainOf({"+t=threshold:grey", "t.level=20", "+b=blobs:t", "b.coast=true"});
    Table table;
    for (int frame = 0; frame <= 50; ++frame) {
        cv::Mat picture = cv::Mat::zeros(90, 160, CV_8UC3);
        const double apart = 2.0 * std::abs(frame - 25);
        drawDisc(picture, {80 - apart, 40}, 12, {40, 40, 250});
        drawDisc(picture, {80 + apart, 44}, 12, {250, 200, 40});
        table = tableAt(frame / 30.0, picture, chain, "b");
    }
    ASSERT_EQ(table.rowCount(), 2);
    EXPECT_EQ(cellOf(table, 1, "id"), 2);
    EXPECT_NEAR(cellOf(table, 0, "x"), 30, 0.1);
}

TEST_P(Tracking, AThingThatAPostCutsInTwoKeepsItsId)
{
    for (const int post : {1, 4, 8}) {
        Table table;
        for (int frame = 0; frame <= 60; ++frame) {
            cv::Mat mask = discs({160, 60}, {{20.0 + 2 * frame, 30}}, 11);
            mask.colRange(80, 80 + post) = 0;
            table = tableAt(frame / 30.0, mask, chainOf({"+b=blobs"}), "b");
        }
        EXPECT_EQ(cellOf(table, 0, "id"), 1) << post;
    }
}

TEST_P(Tracking, TwoThatCameAsOneBlobKeepARowEachOnceTheyHaveBeenSeenApart)
{
    Table table;
    for (int frame = 0; frame <= 60; ++frame) {
        const double apart = frame >= 20 && frame < 26 ? 22 : 19;
        table = tableAt(frame / 30.0,
                        discs({200, 60}, {{20.0 + 2 * frame, 30}, {20.0 + 2 * frame + apart, 30}}, 10),
                        chainOf({"+b=blobs", "b.coast=true"}), "b");
    }
    ASSERT_EQ(table.rowCount(), 2);
    EXPECT_NEAR(std::min(cellOf(table, 0, "x"), cellOf(table, 1, "x")), 140, 4);
    EXPECT_NEAR(std::max(cellOf(table, 0, "x"), cellOf(table, 1, "x")), 159, 4);
}

TEST_P(Tracking, DiffusingParticlesKeepTheirOwnTracksAndSoDoesAFastOneAmongThem)
{
    cv::RNG random(4);
    std::vector<cv::Point2d> places(70);
    std::vector<bool> isInFocus(places.size(), true);
    for (cv::Point2d& place : places)
        place = {random.uniform(0.0, 320.0), random.uniform(20.0, 240.0)};
    std::map<double, cv::Point2d> last;
    std::set<double> idsOfTheFastOne;
    std::vector<double> squares;
    for (int frame = 0; frame < 100; ++frame) {
        std::vector<cv::Point2d> shown;
        for (std::size_t i = 0; i < places.size(); ++i) {
            places[i] += cv::Point2d(random.gaussian(0.9), random.gaussian(0.9));
            isInFocus[i] = isInFocus[i] != (random.uniform(0.0, 1.0) < (isInFocus[i] ? 0.03 : 0.1));
            if (isInFocus[i])
                shown.push_back(places[i]);
        }
        if (frame >= 40)
            shown.emplace_back(5 + 20 * (frame - 40), 3);
        const Table table = tableAt(frame / 30.0, discs({320, 240}, shown, 2), chainOf({"+b=blobs"}), "b");
        const auto before = std::exchange(last, {});
        for (std::size_t row = 0; row < table.rowCount(); ++row) {
            const double id = cellOf(table, row, "id");
            const cv::Point2d place = last[id] = placeOf(table, row);
            if (place.y == 3 && frame > 40)
                idsOfTheFastOne.insert(id);
            else if (before.contains(id))
                squares.push_back(std::pow(cv::norm(place - before.at(id)), 2));
        }
    }
    EXPECT_NEAR(cv::mean(squares)[0], 2 * 0.9 * 0.9, 0.32);
    EXPECT_EQ(idsOfTheFastOne.size(), 1);
}

TEST_P(Tracking, MeanSpeedsAreRightAtAnyRateAndWithAnUnevenClock)
{
    constexpr double turn = 2 * std::numbers::pi;
    const std::map<std::string, std::function<cv::Point2d(double)>> paths{
        {"pendulum", [](double t) { return cv::Point2d(100 + 70 * std::sin(turn * t / 1.5), 60); }},
        {"bounce",
         [](double t) {
             return cv::Point2d(20 + 30 * t, 100 - 320 * std::fmod(t, 1) * (1 - std::fmod(t, 1)));
         }},
        {"circle", [](double t) {
             return cv::Point2d(100 + 45 * std::cos(turn * t / 2), 60 + 45 * std::sin(turn * t / 2));
         }}};
    for (const auto& [name, path] : paths) {
        double length = 0;
        for (int i = 0; i < 4500; ++i)
            length += cv::norm(path((i + 1) / 1000.0) - path(i / 1000.0));
        for (const auto& [fps, jitter] : {std::pair(10, 0.0), {30, 0.0}, {30, 0.008}, {240, 0.0}}) {
            for (const char* smoothing : {"b.smoothing=0", "b.smoothing=0.2", "b.smoothing=0.5"}) {
                cv::RNG random(1);
                const Chain chain = chainOf({"+b=blobs", smoothing});
                std::vector<double> speeds;
                for (int frame = 0; frame <= 9 * fps / 2; ++frame) {
                    const double time = 1.0 * frame / fps;
                    const Table table = tableAt(frame == 0 ? 0 : time + random.uniform(-jitter, jitter),
                                                discs({200, 120}, {path(time)}, 9), chain, "b");
                    if (frame > 0)
                        speeds.push_back(cellOf(table, 0, "speed"));
                }
                EXPECT_NEAR(cv::mean(speeds)[0] / (length / 4.5), 1, 0.05)
                    << name << ", " << fps << " fps, " << jitter << ", " << smoothing;
            }
        }
    }
}

TEST_P(Tracking, AFrameThatIsSteppedBackToHasTheIdsThatItHad)
{
    const auto scene = [](int frame) {
        return discs({200, 60}, {{190.0 - 9 * frame, 45}, {-30.0 + 9 * frame, 15}}, 6);
    };
    const Chain chain = chainOf({"+b=blobs"});
    std::vector<std::vector<double>> first(20);
    for (int frame = 0; frame < 20; ++frame)
        first[frame] = tableAt(frame / 10.0, scene(frame), chain, "b").values;
    for (const int frame : {18, 17, 3, 4, 12})
        EXPECT_EQ(tableAt(frame / 10.0, scene(frame), chain, "b", Continuity::Repeat).values, first[frame])
            << frame;
}

INSTANTIATE_TEST_SUITE_P(On, Tracking, testing::ValuesIn(everyVectorWidth()), EveryEngine::nameOf);

// The rule is in the README of the test data.
TEST(PublicTracks, ThePresetPeopleScoresAnIdF1OfAtLeast70Percent)
{
    SKIP_WITHOUT_TEST_DATA();
    SKIP_WITHOUT_PHOTOGRAPHS();
    std::multimap<int, std::pair<int, cv::Rect2d>> labels;
    std::ifstream file(testData("tracks/vtest.csv"));
    std::string line;
    for (std::getline(file, line); std::getline(file, line);) {
        const std::vector<std::string_view> cells = split(line, ',');
        const auto at = [&](int column) { return parseNumber(cells.at(column)).value_or(0); };
        labels.insert({static_cast<int>(at(0)),
                       {static_cast<int>(at(1)), {at(2) - at(4) / 2, at(3) - at(5) / 2, at(4), at(5)}}});
    }
    Engine engine(EngineOptions{});
    const Chain chain = builtInPreset("people").chain;
    cv::VideoCapture video((photographs / "vtest.avi").string());
    std::map<int, std::map<int, int>> agreements;
    std::size_t rows = 0;
    cv::Mat picture;
    for (int frame = 0; frame < 400 && video.read(picture); ++frame) {
        const Table table =
            *engine
                 .process(
                     {.frame = pooled(picture), .wanted = {chain, {"people.table"}}, .time = frame / 10.0})
                 .tableOf("people");
        rows += table.rowCount();
        for (auto [label, end] = labels.equal_range(frame); label != end; ++label) {
            for (std::size_t row = 0; row < table.rowCount(); ++row) {
                if (label->second.second.contains({cellOf(table, row, "x"), cellOf(table, row, "y")}))
                    ++agreements[label->second.first][static_cast<int>(cellOf(table, row, "id"))];
            }
        }
    }
    // Any one-to-one pairing gives a score that is no higher than the true one.
    Choices choices;
    for (const auto& [person, ids] : agreements) {
        for (const auto& [id, count] : ids)
            choices.choices.push_back({id, 400.0 - count});
        choices.endRow(400);
    }
    const std::vector<int> paired = cheapestAssignment(choices, 10000);
    int agreed = 0;
    std::set<int> used;
    auto id = paired.begin();
    for (auto& [person, ids] : agreements) {
        agreed += used.insert(*id).second ? ids[*id] : 0;
        ++id;
    }
    EXPECT_GE(2.0 * agreed / static_cast<double>(rows + labels.size()), 0.70);
}

} // namespace
} // namespace kernelcam::test
