#include "pipeline/continuity.h"
#include "support/chains.h"
#include <fmt/format.h>
#include <gtest/gtest.h>

namespace kernelcam::test {
namespace {

// Each event is a letter and a frame's time: start, onward, jump, back, or `w` for an onward frame that is
// wider. A capital brings the frame before. `r` repeats, and `x` restarts. For a take, a last letter is what
// was recorded. Each answer is next, repeat, fresh or lead-in, the time of the previous frame, and `+` if it
// needs a lead-in.
std::string answersTo(std::string_view events, bool isLive)
{
    constexpr std::string_view continuities = "nrfl";
    const auto source = std::make_shared<SourceInfo>(SourceInfo{.endless = isLive});
    ContinuityTracker tracker;
    std::string answers;
    for (const std::string_view event : split(events, ' ')) {
        const char kind = lowerCase(event)[0];
        std::optional<TrackedFrame> tracked = tracker.repeat(kind == 'x');
        if (event.size() > 1) {
            Frame frame{.time = 1.0 * (event[1] - '0'), .source = source};
            frame.image.layout = {kind == 'w' ? 9 : 8, 8};
            frame.arrival = kind == 's'   ? Arrival::Start
                            : kind == 'j' ? Arrival::Sought
                            : kind == 'b' ? Arrival::Revisited
                                          : Arrival::Onward;
            if (kind != event[0])
                frame.previous = std::make_shared<Frame>(Frame{.time = frame.time - 1});
            if (event.size() > 2)
                frame.recorded = std::make_shared<RecordedCall>(
                    RecordedCall{{}, {}, static_cast<Continuity>(continuities.find(event[2]))});
            tracked = tracker.next(frame);
        }
        answers += !tracked ? "- "
                            : fmt::format("{}{}{} ", continuities[static_cast<int>(tracked->continuity)],
                                          tracked->previous ? formatValue(tracked->previous->time) : "",
                                          tracked->needsLeadIn() ? "+" : "");
    }
    return std::string(trimmed(answers));
}

TEST(Continuity, IsDecidedAsTheTableSays)
{
    for (const auto& [what, isLive, events, answers] :
         std::vector<std::tuple<const char*, bool, const char*, const char*>>{
             {"playing", false, "r s0 o1 o2", "- f n0 n1"},
             {"retuning and restarting", false, "s0 o1 r x o2", "f n0 r0+ f n1"},
             {"a loop", false, "s0 o1 s0 o1", "f n0 f n0"},
             {"another size", true, "s0 w1 w2", "f f n1"},
             {"a jump keeps the models", false, "s0 J5 r o6", "f r4+ r4+ n5"},
             {"a jump has no other previous frame", false, "s0 o1 j5", "f n0 r+"},
             {"a jump back learns again", false, "s0 o1 o2 j0 o1", "f n0 n1 r+ n0"},
             {"steps back teach nothing twice", false, "s0 o1 o2 B1 b0 o1 o2 o3",
              "f n0 n1 r0+ r+ r0+ r1+ n2"},
             {"rewinding a camera", true, "s0 o1 o2 B1 o7", "f n0 n1 r0+ n1"},
             {"a take replays its own", false, "s0f o1n o2l o3r o4f", "f n0 l2 r2 f"},
             {"a jump in a take", false, "s0f J5n o6n j0f o1n", "f r4+ n5 f n0"}})
        EXPECT_EQ(answersTo(events, isLive), answers) << what;
}

TEST(Continuity, AFrameThatIsOvertakenHandsOnItsJump)
{
    for (const Arrival arrival : {Arrival::Start, Arrival::Sought, Arrival::Onward}) {
        Frame newer{.time = 2};
        ContinuityTracker::overtake({.time = 1, .arrival = arrival}, newer);
        EXPECT_EQ(newer.arrival, arrival);
        EXPECT_EQ(newer.previous != nullptr, arrival == Arrival::Sought);
    }
}

} // namespace
} // namespace kernelcam::test
