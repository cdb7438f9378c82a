#include "cli/progress.h"

#include "common/units.h"

#include <fmt/format.h>

namespace kernelcam {

Progress::~Progress()
{
    if (drawn_)
        std::fputs("\r\033[K", stderr);
}

void Progress::consume(const SharedResult& result)
{
    ++frames_;
    if (millisecondsSince(drawnAt_) < 100)
        return;
    drawnAt_ = SteadyClock::now();
    const double elapsed = millisecondsSince(start_) / 1000;
    std::string text = fmt::format("frame {}, {:.0f} fps", frames_, static_cast<double>(frames_) / elapsed);
    if (const double share = shareDone(result->frame); share > 0)
        text = fmt::format("{:3.0f}%, {}, {} remaining", 100 * share, text,
                           clockText(elapsed * (1 - share) / share));
    // The cursor goes back to the start, so that a log line writes over this one.
    std::fputs(fmt::format("\033[K{}\r", text).c_str(), stderr);
    drawn_ = true;
}

// Progress is measured against whichever end is nearest. It is 0 if there is no end.
double Progress::shareDone(const Frame& frame) const
{
    const double skipped = frame.source->endless ? 0 : line_.start;
    double share = line_.frames ? static_cast<double>(frames_) / static_cast<double>(*line_.frames) : 0;
    for (const double length : {frame.source->duration - skipped, line_.duration.value_or(0)}) {
        if (length > 0)
            share = std::max(share, (frame.time + frame.duration - skipped) / length);
    }
    return std::min(share, 1.0);
}

} // namespace kernelcam
