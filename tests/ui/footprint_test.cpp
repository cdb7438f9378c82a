#include "controls/control_rows.h"
#include "window_support/driven_window.h"

#include <malloc.h>

namespace kernelcam::test {
namespace {

// Returns how many bytes stay on the heap for each row that is made and deleted.
double bytesLeftByEach(const std::function<QWidget*()>& makeRow)
{
    constexpr int rows = 300;
    const auto useOneRow = [&] {
        delete makeRow();
        QCoreApplication::sendPostedEvents();
    };
    useOneRow();
    const std::size_t before = mallinfo2().uordblks;
    {
        // What Qt keeps is replaced when a new widget gets an old address, so these occupy the old addresses.
        std::vector<std::vector<char>> placeholders;
        for (int row = 0; row < rows; ++row) {
            useOneRow();
            placeholders.insert(placeholders.end(), 100, std::vector<char>(sizeof(QWidget)));
        }
    }
    return (double(mallinfo2().uordblks) - double(before)) / rows;
}

TEST(Footprint, ADeletedControlLeavesNoStyleOnTheHeap)
{
    if (isSanitized)
        GTEST_SKIP() << "A sanitizer has a heap of its own.";
    const auto number = [] { return makeNumberRow({"number", "Number"}, {0, 10, 5, 1}, [](double) {}); };
    const auto choice = [] { return makeChoiceRow({"choice", "Choice"}, {{0, "One"}}, [](double) {}); };
    // A cached style is 800 bytes or more, and the limit leaves room for the allocator's own caches.
    EXPECT_LT(bytesLeftByEach(number), 400);
    EXPECT_LT(bytesLeftByEach(choice), 400);
}

} // namespace
} // namespace kernelcam::test
