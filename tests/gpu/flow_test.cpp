
#include "every_engine.h"
#include "oracle.h"
#include "support/pixels.h"
#include "support/test_data.h"

#include <fmt/format.h>
#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>
#include <opencv2/video/tracking.hpp>

namespace kernelcam::test {
namespace {

using Field = cv::Mat_<cv::Vec2f>;

cv::Mat texture(cv::Size size, int seed)
{
    cv::RNG random(seed);
    cv::Mat sum(size, CV_32F, 128);
    for (int cell = 3; cell < 100; cell *= 2) {
        cv::Mat noise(size.height / cell + 2, size.width / cell + 2, CV_32F);
        random.fill(noise, cv::RNG::UNIFORM, -35, 35);
        cv::resize(noise, noise, {}, cell, cell, cv::INTER_CUBIC);
        sum += noise({{}, size});
    }
    sum.convertTo(sum, CV_8U);
    return sum;
}

cv::Mat moved(const cv::Mat& picture, cv::Vec2f by)
{
    cv::Mat result;
    cv::warpAffine(picture, result, cv::Matx23f(1, 0, by[0], 0, 1, by[1]), picture.size(), cv::INTER_CUBIC,
                   cv::BORDER_REFLECT);
    return result;
}

// Returns the mean endpoint error, over the pixels whose truth is known.
double errorOf(const Field& flow, const Field& truth)
{
    double sum = 0;
    int count = 0;
    for (int y = 0; y < flow.rows; ++y) {
        for (int x = 0; x < flow.cols; ++x) {
            if (cv::norm(truth(y, x)) < 1e9) {
                sum += cv::norm(flow(y, x) - truth(y, x));
                ++count;
            }
        }
    }
    return sum / count;
}

double errorOf(const Field& flow, const cv::Vec2f& truth)
{
    return errorOf(flow, Field(flow.size(), truth));
}

Chain quality(std::string_view name)
{
    return chainOf({fmt::format("flow.quality={}", name)});
}

class Flow : public EveryEngine {
protected:
    Field flowTo(const cv::Mat& frame, const Chain& chain, Continuity continuity = Continuity::Next)
    {
        return pixelsOf(feed(frame, chain, {"flow-vectors"}, continuity).views[0].image);
    }

    Field flowBetween(const cv::Mat& before, const cv::Mat& after, const Chain& chain = {})
    {
        EXPECT_EQ(cv::norm(flowTo(before, chain, Continuity::Fresh)), 0);
        return flowTo(after, chain);
    }

    static Field cpuFlowBetween(const cv::Mat& before, const cv::Mat& after, const Chain& chain)
    {
        Engine cpu({.backend = Backend::Cpu});
        cpu.process(pooled(before), chain, {"flow-vectors"});
        return pixelsOf(cpu.process(pooled(after), chain, {"flow-vectors"}).views[0].image);
    }
};

TEST_P(Flow, FindsAShiftToAFractionOfAPixel)
{
    const cv::Mat picture = texture({259, 131}, 1);
    for (const char* name : {"fast", "balanced", "accurate"})
        EXPECT_LT(errorOf(flowBetween(picture, moved(picture, {2.5F, -1.25F}), quality(name)),
                          cv::Vec2f(2.5F, -1.25F)),
                  0.1)
            << name;
}

TEST_P(Flow, FollowsAHandThatMovesFortyPixels)
{
    const cv::Mat hand = texture({150, 190}, 2);
    cv::Mat before = texture({640, 480}, 3) * 0.6;
    cv::Mat after = before.clone();
    hand.copyTo(before({{200, 150}, hand.size()}));
    hand.copyTo(after({{240, 150}, hand.size()}));
    for (const char* name : {"fast", "balanced", "accurate"}) {
        const Field flow = flowBetween(before, after, quality(name));
        EXPECT_LT(errorOf(flow({215, 165, 120, 160}), cv::Vec2f(40, 0)), 1) << name;
        EXPECT_LT(errorOf(flow.colRange(450, 640), cv::Vec2f(0, 0)), 0.1) << name;
    }
}

TEST_P(Flow, IsZeroForIdenticalFramesAndFiniteForAny)
{
    for (const Size awkward : awkwardSizes) {
        const cv::Size size(awkward.width, awkward.height);
        const cv::Mat picture = texture(size, 4);
        const cv::Mat black = cv::Mat::zeros(size, CV_8U);
        for (const char* name : {"fast", "balanced"}) {
            SCOPED_TRACE(fmt::format("{}x{} {}", size.width, size.height, name));
            EXPECT_EQ(cv::norm(flowBetween(picture, picture, quality(name))), 0);
            for (const cv::Mat& next : {black, cv::Mat(black + 255), picture})
                EXPECT_TRUE(cv::checkRange(flowTo(next, quality(name)), true, nullptr, -1e5, 1e5));
        }
    }
}

// Within one warp nothing is chaotic, so this shows any seam between tiles or bands.
TEST_P(Flow, OneWarpEqualsThePlainIteration)
{
    for (const auto& [size, iterations] :
         {std::pair{cv::Size(1, 1), 3}, {{45, 13}, 1}, {{131, 77}, 19}, {{601, 333}, 23}}) {
        const cv::Mat before = texture(size, 5);
        const cv::Mat after = moved(before, {0.4F, -0.7F});
        const auto filtered = [](const cv::Mat& in, const cv::Mat& taps, int border = cv::BORDER_REPLICATE) {
            cv::Mat out;
            cv::filter2D(in, out, CV_32F, taps, {-1, -1}, 0, border);
            return out;
        };
        const cv::Mat slope = cv::Mat(cv::Matx<float, 1, 5>(1, -8, 0, 8, -1)) / 12;
        const cv::Mat forward(cv::Matx13f(0, -1, 1));
        const cv::Mat backward(cv::Matx13f(-1, 1, 0));
        const std::array<cv::Mat, 2> gradient{0.4 * filtered(before, slope) + 0.6 * filtered(after, slope),
                                              0.4 * filtered(before, slope.t()) +
                                                  0.6 * filtered(after, slope.t())};
        cv::Mat change;
        cv::subtract(after, before, change, cv::noArray(), CV_32F);
        std::array<cv::Mat, 6> state; // u and v, then their duals.
        for (cv::Mat& plane : state)
            plane = cv::Mat::zeros(size, CV_32F);
        for (int iteration = 0; iteration < iterations; ++iteration) {
            cv::Mat pull = -(change + gradient[0].mul(state[0]) + gradient[1].mul(state[1])) /
                           (gradient[0].mul(gradient[0]) + gradient[1].mul(gradient[1]) + 1e-6);
            pull = cv::max(cv::min(pull, 0.09), -0.09);
            for (int i = 0; i < 2; ++i) {
                cv::Mat& across = state[2 + 2 * i];
                cv::Mat& down = state[3 + 2 * i];
                state[i] += pull.mul(gradient[i]) + 0.3 * (filtered(across, backward, cv::BORDER_CONSTANT) +
                                                           filtered(down, backward.t(), cv::BORDER_CONSTANT));
                const cv::Mat riseAcross = filtered(state[i], forward) * (0.25 / 0.3);
                const cv::Mat riseDown = filtered(state[i], forward.t()) * (0.25 / 0.3);
                cv::Mat length;
                cv::magnitude(riseAcross, riseDown, length);
                across = (across + riseAcross) / (1 + length);
                down = (down + riseDown) / (1 + length);
            }
        }
        for (int pass = 0; pass < 4; ++pass) {
            cv::Mat_<float> padded;
            cv::copyMakeBorder(state[pass / 2], padded, 0, 0, 2, 2, cv::BORDER_REPLICATE);
            state[pass / 2].forEach<float>([&](float& value, const int* at) {
                std::array<float, 5> five{};
                std::partial_sort_copy(&padded(at[0], at[1]), &padded(at[0], at[1]) + 5, five.begin(),
                                       five.end());
                value = five[2];
            });
            state[pass / 2] = cv::Mat(state[pass / 2].t());
        }
        cv::Mat expected;
        cv::merge(state.data(), 2, expected);
        const Field flow = flowBetween(
            before, after,
            chainOf({"flow.levels=1", "flow.warps=1", fmt::format("flow.iterations={}", iterations)}));
        EXPECT_LT(cv::norm(flow, expected, cv::NORM_INF), 1e-3) << size;
    }
}

TEST_P(Flow, ARepeatIsRetunedOnTheSamePairOrOnItsLeadIn)
{
    const cv::Mat first = texture({120, 90}, 6);
    const cv::Mat second = moved(first, {3, 0});
    const cv::Mat third = moved(second, {0, 2});
    const Field early = flowBetween(first, second);
    const Field late = flowTo(third, {});
    EXPECT_LT(errorOf(late, cv::Vec2f(0, 2)), 0.1);
    EXPECT_LT(errorOf(flowTo(third, quality("fast"), Continuity::Repeat),
                      cpuFlowBetween(second, third, quality("fast"))),
              0.01);
    EXPECT_EQ(errorOf(flowTo(third, {}, Continuity::Repeat), late), 0);
    flowTo(first, {}, Continuity::LeadIn);
    EXPECT_EQ(errorOf(flowTo(second, {}, Continuity::Repeat), early), 0);
    EXPECT_EQ(errorOf(flowTo(third, {}), late), 0);
}

TEST_P(Flow, MeetsItsTargetsOnMiddleburyAndAgreesWithTheCpu)
{
    SKIP_WITHOUT_TEST_DATA();
    const std::array pairs{"RubberWhale", "Venus", "Urban2"};
    for (const auto& [name, targets] : {std::pair{"accurate", std::array{0.15, 0.26, 0.42}},
                                        {"balanced", {0.18, 0.35, 0.50}},
                                        {"fast", {0.28, 0.55, 0.90}}}) {
        for (std::size_t i = 0; i < pairs.size(); ++i) {
            const std::string folder = testData("flow") / pairs[i];
            const cv::Mat before = cv::imread(folder + "/frame10.png");
            const cv::Mat after = cv::imread(folder + "/frame11.png");
            const Field flow = flowBetween(before, after, quality(name));
            const double error = errorOf(flow, Field(cv::readOpticalFlow(folder + "/flow10.flo")));
            const double apart = errorOf(flow, cpuFlowBetween(before, after, quality(name)));
            fmt::print("{} {}: error {:.3f}, and {:.4f} from the CPU's\n", name, pairs[i], error, apart);
            EXPECT_LE(error, targets[i]);
            EXPECT_LE(apart, 0.05);
        }
    }
}

cv::Vec3b middleburyColour(const cv::Vec2f& flow)
{
    const std::array<cv::Vec3i, 7> corners{
        {{0, 0, 1}, {0, 1, 1}, {0, 1, 0}, {1, 1, 0}, {1, 0, 0}, {1, 0, 1}, {0, 0, 1}}};
    std::vector<cv::Vec3d> wheel;
    for (int ramp = 0; const int steps : {15, 6, 4, 11, 13, 6}) {
        for (int step = 0; step < steps; ++step)
            wheel.emplace_back(corners[ramp] * 255 +
                               (corners[ramp + 1] - corners[ramp]) * (255 * step / steps));
        ++ramp;
    }
    const double position = 27 * (std::atan2(-flow[1], -flow[0]) / CV_PI + 1);
    const auto index = static_cast<int>(position);
    const cv::Vec3d hue = wheel[index] + (wheel[(index + 1) % 55] - wheel[index]) * (position - index);
    const cv::Vec3d white = cv::Vec3d::all(255);
    return cv::norm(flow) <= 1 ? white - (white - hue) * cv::norm(flow) : hue * 0.75;
}

TEST_P(Flow, IsShownInTheMiddleburyColoursAndAsArrows)
{
    const cv::Mat before = texture({200, 150}, 7);
    cv::Mat after;
    cv::warpAffine(before, after, cv::Matx23d(1, 0.052, -3.9, -0.052, 1, 5.2), before.size(), cv::INTER_CUBIC,
                   cv::BORDER_REFLECT);
    const Chain chain = chainOf({"flow.scale=4", "flow.arrow_spacing=10", "flow.arrow_gain=2"});
    const Views views{"flow-vectors", "flow", "flow-arrows"};
    feed(before, chain, views);
    const Output output = feed(after, chain, views);
    const Field flow = pixelsOf(output.views[0].image);
    cv::Mat_<cv::Vec3b> expected(flow.size());
    std::transform(flow.begin(), flow.end(), expected.begin(),
                   [](const cv::Vec2f& vector) { return middleburyColour(vector / 4); });
    EXPECT_TRUE(sameImage(pixelsOf(output.views[1].image), expected, 1));

    cv::Mat ink;
    cv::inRange(pixelsOf(output.views[2].image), cv::Scalar(64, 255, 255), cv::Scalar(64, 255, 255), ink);
    for (int y = 30; y < 130; y += 20) {
        for (int x = 30; x < 180; x += 20) {
            const cv::Point tip(cv::Point2f(cv::Point(x, y)) + cv::Point2f(2 * flow(y, x)));
            EXPECT_TRUE(ink.at<std::uint8_t>(y, x) != 0 && ink.at<std::uint8_t>(tip) != 0) << x << ", " << y;
        }
    }
    EXPECT_LT(cv::countNonZero(ink), 200 * 150 / 10);
}

INSTANTIATE_TEST_SUITE_P(On, Flow, testing::ValuesIn(everyVectorWidth()), EveryEngine::nameOf);

} // namespace
} // namespace kernelcam::test
