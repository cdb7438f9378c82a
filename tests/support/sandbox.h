#pragma once

#include "common/files.h"

#include <gmock/gmock.h>

#include <functional>

namespace kernelcam::test {

using testing::HasSubstr;
using testing::Not;
using testing::ThrowsMessage;

// Runs each test in an empty folder of its own, which is also its home and its /dev.
class Sandbox : public testing::Test {
protected:
    Sandbox();
    ~Sandbox() override;

    const Path& folder() const { return folder_; }

private:
    Path previous_;
    Path folder_;
};

// Waits for a condition, for far longer than it should take even on a busy machine.
bool eventually(const std::function<bool()>& condition);

// This is only for tests in which real time is the point. The others move a TestClock.
void sleepFor(double seconds);
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
inline constexpr bool isSanitized = true;
#else
inline constexpr bool isSanitized = false;
#endif

int entriesIn(const Path& folder);
double residentMib();

void writeText(const Path& path, std::string_view text);
std::string textOf(const Path& path);

} // namespace kernelcam::test
