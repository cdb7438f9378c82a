#include "core/pictures.h"
#include "every_engine.h"
#include "support/pixels.h"
#include "support/test_data.h"
#include <gmock/gmock.h>
#include <opencv2/calib3d.hpp>
#include <opencv2/features2d.hpp>
#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>

namespace kernelcam::test {

namespace {

using Outline = std::vector<cv::Point2f>;

cv::Mat photograph(const std::string& name)
{
    return cv::imread(photographs / name);
}

cv::Mat boxesOfColour(cv::Size size, int seed)
{
    cv::RNG random(seed);
    cv::Mat picture(size, CV_8UC3, cv::Scalar::all(128));
    for (int i = 0; i <= size.area() / 300; ++i) {
        const cv::Rect box{random.uniform(0, size.width), random.uniform(0, size.height),
                           random.uniform(4, 40), random.uniform(4, 40)};
        picture(box & cv::Rect({}, size)) =
            cv::Scalar{random.uniform(0.0, 255.0), random.uniform(0.0, 255.0), random.uniform(0.0, 255.0)};
    }
    return picture;
}

Output matchOn(Engine& engine, const cv::Mat& reference, const cv::Mat& frame,
               const Views& views = {"m.table"})
{
    const Pictures pictures{{{"given:m", std::make_shared<Picture>(Picture{pooled(reference)})}}};
    return engine.process(
        {.frame = pooled(frame),
         .wanted = {chainOf({"+m=match", "m.reference=given:m", "+f=features:source"}), views},
         .pictures = &pictures});
}

Outline outlineIn(const Output& output)
{
    const std::vector<double>& values = output.tableOf("m")->values;
    Outline outline;
    for (std::size_t i = 1; i < values.size(); i += 2)
        outline.emplace_back(cv::Point2d(values[i], values[i + 1]));
    return outline;
}

Outline cornersMovedBy(const cv::Mat& homography, const cv::Mat& reference)
{
    const cv::Point2f last = cv::Point(reference.cols - 1, reference.rows - 1);
    Outline moved;
    if (!homography.empty())
        cv::perspectiveTransform(Outline{{0, 0}, {last.x, 0}, last, {0, last.y}}, moved, homography);
    return moved;
}

double meanDistance(const Outline& found, const Outline& truth)
{
    double sum = found.empty() ? 1e6 : 0;
    for (std::size_t i = 0; i < found.size(); ++i)
        sum += cv::norm(found[i] - truth[i]);
    return sum / 4;
}

Outline foundByOpenCv(const cv::Mat& reference, const cv::Mat& frame)
{
    std::array<std::vector<cv::KeyPoint>, 2> points;
    std::array<cv::Mat, 2> descriptors;
    for (const int i : {0, 1})
        cv::ORB::create(1000)->detectAndCompute(i == 0 ? reference : frame, cv::noArray(), points[i],
                                                descriptors[i]);
    std::vector<std::vector<cv::DMatch>> pairs;
    cv::BFMatcher(cv::NORM_HAMMING).knnMatch(descriptors[0], descriptors[1], pairs, 2);
    Outline from;
    Outline to;
    for (const std::vector<cv::DMatch>& nearest : pairs) {
        if (nearest[0].distance < 0.8 * nearest[1].distance) {
            from.push_back(points[0][nearest[0].queryIdx].pt);
            to.push_back(points[1][nearest[0].trainIdx].pt);
        }
    }
    return from.size() < 4 ? Outline() : cornersMovedBy(cv::findHomography(from, to, cv::RANSAC), reference);
}

class Features : public EveryEngine {};

TEST_P(Features, LieOnCornersAndPointIntoTheBrightSide)
{
    cv::Mat picture = cv::Mat::zeros(301, 403, CV_8U);
    const cv::Rect square(120, 90, 140, 110);
    picture(square) = 220;
    cv::GaussianBlur(picture, picture, {}, 0.8);
    const Output output = process(pooled(picture), chainOf({"+f=features"}), {"f.table"});
    const Table& table = *output.tableOf("f");
    ASSERT_GE(table.rowCount(), 4);
    for (std::size_t row = 0; row < table.rowCount(); ++row) {
        const auto cell = [&](std::string_view name) { return cellOf(table, row, name); };
        const bool isLeft = cell("x") < 190;
        const bool isTop = cell("y") < 145;
        EXPECT_NEAR(cell("x"), (isLeft ? square.x : square.br().x) - 0.5, cell("size") / 31);
        EXPECT_NEAR(cell("y"), (isTop ? square.y : square.br().y) - 0.5, cell("size") / 31);
        EXPECT_NEAR(cell("angle"), isTop ? (isLeft ? 45 : 135) : (isLeft ? 315 : 225), 12);
    }
}

TEST_P(Features, SpreadIntoADimHalfAndKeepToTheirCount)
{
    const cv::Mat picture = boxesOfColour({640, 360}, 1);
    picture.colRange(320, 640) *= 0.5;
    const Output output = process(pooled(picture), chainOf({"+f=features", "f.count=300"}), {"f.table"});
    const Table& table = *output.tableOf("f");
    EXPECT_EQ(table.rowCount(), 300);
    int inDimHalf = 0;
    for (std::size_t row = 0; row < table.rowCount(); ++row)
        inDimHalf += table.at(row, 0) > 330 ? 1 : 0;
    EXPECT_GT(inDimHalf, 30);
}

TEST_P(Features, GiveTheSamePointsMatchesAndPicturesAsTheCpu)
{
    Engine cpu({.backend = Backend::Cpu});
    const Views pictures{"m", "m.pairs", "m.points", "f"};
    Views views = pictures;
    addMissing(views, {"m.table", "f.table"});
    for (const cv::Size size : {cv::Size(641, 479), {1, 1}, {333, 257}, {47, 900}, {1280, 65}}) {
        const cv::Mat frame = boxesOfColour(size, size.width);
        cv::Mat reference;
        cv::rotate(frame(cv::Rect({}, (size * 2 + cv::Size(2, 2)) / 3)), reference, cv::ROTATE_90_CLOCKWISE);
        const Output own = matchOn(engine(), reference, frame, views);
        const Output expected = matchOn(cpu, reference, frame, views);
        for (const char* step : {"m", "f"})
            EXPECT_EQ(own.tableOf(step)->values, expected.tableOf(step)->values) << size;
        for (const std::string& view : pictures)
            EXPECT_EQ(cv::norm(pixelsOf(*own.find(view)), pixelsOf(*expected.find(view))), 0) << view << size;
        if (size.width > 300 && size.height > 250) {
            const cv::Mat turn(cv::Matx33d(0, 1, 0, -1, 0, reference.cols - 1, 0, 0, 1));
            EXPECT_LT(meanDistance(outlineIn(own), cornersMovedBy(turn, reference)), 1) << size;
            EXPECT_GT(cv::norm(pixelsOf(*own.find("m")), frame), 0);
        }
    }
}

TEST_P(Features, FindNothingInUnrelatedFlatOrTinyPictures)
{
    const cv::Mat reference = boxesOfColour({320, 240}, 1);
    const cv::Mat flat(240, 320, CV_8UC3, cv::Scalar::all(90));
    for (const cv::Mat& other :
         {boxesOfColour({640, 480}, 2), flat, reference(cv::Rect(0, 0, 30, 30)).clone()}) {
        EXPECT_THAT(outlineIn(matchOn(engine(), reference, other)), testing::IsEmpty());
        EXPECT_THAT(outlineIn(matchOn(engine(), other, reference)), testing::IsEmpty());
    }
    const Output unchosen = process(pooled(flat), chainOf({"+m=match"}), {"m"});
    ASSERT_NE(unchosen.firstRefusal(), nullptr);
    EXPECT_THAT(unchosen.firstRefusal()->status.reason, testing::HasSubstr("Set its reference"));
}

TEST_P(Features, FindTheGraffitiAndTheBox)
{
    SKIP_WITHOUT_PHOTOGRAPHS();
    cv::Mat truth;
    cv::FileStorage(photographs / "H1to3p.xml", cv::FileStorage::READ)["H13"] >> truth;
    const cv::Mat wall = photograph("graf1.png");
    const double error = meanDistance(outlineIn(matchOn(engine(), wall, photograph("graf3.png"))),
                                      cornersMovedBy(truth, wall));
    RecordProperty("graffiti_error", std::to_string(error));
    EXPECT_LT(error, 2);
    const cv::Mat box = photograph("box.png");
    const cv::Mat scene = photograph("box_in_scene.png");
    EXPECT_LT(meanDistance(outlineIn(matchOn(engine(), box, scene)), foundByOpenCv(box, scene)), 12);
}

INSTANTIATE_TEST_SUITE_P(On, Features, testing::ValuesIn(everyVectorWidth()), EveryEngine::nameOf);

TEST(Matching, FindsTurnedScaledBlurredAndNoisyPhotographsAsOftenAsOpenCv)
{
    SKIP_WITHOUT_PHOTOGRAPHS();
    std::vector<cv::Mat> things;
    for (const char* name : {"graf1.png", "box.png", "building.jpg", "baboon.jpg", "messi5.jpg",
                             "starry_night.jpg", "leuvenA.jpg", "fruits.jpg", "home.jpg", "butterfly.jpg"}) {
        cv::Mat& thing = things.emplace_back(photograph(name));
        const double scale = 320.0 / std::max(thing.cols, thing.rows);
        cv::resize(thing, thing, {}, scale, scale, cv::INTER_AREA);
    }
    cv::Mat ground;
    cv::resize(photograph("aloeL.jpg"), ground, {960, 720}, 0, 0, cv::INTER_AREA);

    Engine engine({.backend = Backend::Cpu});
    cv::RNG random(2011);
    int ours = 0;
    int theirs = 0;
    for (std::size_t i = 0; i < 40; ++i) {
        const cv::Mat& thing = things[i % things.size()];
        const cv::Point2f middle = cv::Point(thing.size() / 2);
        const double scale = std::pow(2, random.uniform(-1.0, 1.0));
        cv::Mat move = cv::Mat::eye(3, 3, CV_64F);
        cv::getRotationMatrix2D(middle, random.uniform(0.0, 360.0), scale).copyTo(move.rowRange(0, 2));
        move.col(2) += cv::Mat(cv::Vec3d(480 - middle.x, 360 - middle.y, 0));
        cv::Mat frame = ground.clone();
        cv::warpPerspective(thing, frame, move, frame.size(), cv::INTER_LINEAR, cv::BORDER_TRANSPARENT);
        cv::GaussianBlur(frame, frame, {}, random.uniform(0.3, 2.0));
        cv::Mat noise(frame.size(), CV_16SC3);
        random.fill(noise, cv::RNG::NORMAL, 0, random.uniform(0.0, 10.0));
        cv::add(frame, noise, frame, cv::noArray(), CV_8U);

        const Outline truth = cornersMovedBy(move, thing);
        ours += meanDistance(outlineIn(matchOn(engine, thing, frame)), truth) < 5 ? 1 : 0;
        theirs += meanDistance(foundByOpenCv(thing, frame), truth) < 5 ? 1 : 0;
        EXPECT_THAT(outlineIn(matchOn(engine, things[(i + 1 + i / 10) % things.size()], frame)),
                    testing::IsEmpty());
    }
    RecordProperty("found", ours);
    RecordProperty("found_by_opencv", theirs);
    EXPECT_GE(ours, theirs);
    EXPECT_GT(theirs, 20);
}

} // namespace

} // namespace kernelcam::test
