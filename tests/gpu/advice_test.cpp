#include "cuda/advice.h"

#include <gmock/gmock.h>

namespace kernelcam::test {
namespace {

TEST(Advice, NamesTheOldestDriverThatWouldWork)
{
    using testing::EndsWith;
    EXPECT_THAT(adviceForOldDriver({"12.9", "60", "11.4"}), EndsWith("Install driver 525 or newer."));
    EXPECT_THAT(adviceForOldDriver({"13.0", "75", "11.4"}), EndsWith("Install driver 580 or newer."));
    EXPECT_THAT(adviceForOldDriver({"13.0", "75", "12.2"}), testing::HasSubstr("580 or newer, or build"));
    EXPECT_THAT(adviceForUntranslatedCode({"12.9", "60", "12.2"}),
                EndsWith("driver that supports CUDA 12.9."));
}

TEST(Advice, SuggestsABuildOnlyWhereOneWouldWork)
{
    EXPECT_THAT(adviceForMissingCode({"13.0", "75", "13.0"}, 7), testing::HasSubstr("./dev run"));
    EXPECT_THAT(adviceForMissingCode({"12.9", "60", "13.0"}, 5), testing::HasSubstr("cannot use it"));
}

} // namespace
} // namespace kernelcam::test
