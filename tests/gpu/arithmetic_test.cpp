#include "core/colour.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <limits>

// These test the small formulas that every filter shares, at more values than a picture would hold.
namespace kernelcam::test {
namespace {

TEST(Arithmetic, AByteIsRoundedToEvenAndStopsAtBlackAndWhite)
{
    for (int sixteenths = -5000; sixteenths < 9000; ++sixteenths) {
        const float value = static_cast<float>(sixteenths) / 16;
        ASSERT_EQ(roundToByte(value), std::clamp(std::lrint(value), 0L, 255L)) << value;
    }
    using Limits = std::numeric_limits<float>;
    for (const float large : {0x1p22F, 0x1p23F, 0x1p24F, 0x1p32F, Limits::max(), Limits::infinity()}) {
        EXPECT_EQ(roundToByte(large), 255) << large;
        EXPECT_EQ(roundToByte(-large), 0) << large;
    }
}

TEST(Arithmetic, WhatIsNotANumberIsBlackWhicheverProcessorMadeIt)
{
    for (const std::uint32_t bits : {0x7FC00000U, 0xFFC00000U, 0x7FFFFFFFU, 0xFFFFFFFFU})
        EXPECT_EQ(roundToByte(std::bit_cast<float>(bits)), 0) << bits;
}

TEST(Arithmetic, EveryColoursGreyIsItsRoundedWeightedSum)
{
    int wrong = 0;
    for (int colour = 0; colour < 1 << 24; ++colour) {
        const Bgr pixel{colour & 255, colour >> 8 & 255, colour >> 16};
        wrong += greyOf(pixel) != (3735 * pixel.b + 19235 * pixel.g + 9798 * pixel.r + 16384) / 32768 ? 1 : 0;
    }
    EXPECT_EQ(wrong, 0);
}

} // namespace
} // namespace kernelcam::test
