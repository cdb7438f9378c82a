#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

namespace kernelcam {

// These are the ways in which a run can give less than its input had. Each is counted in --stats, and
// reported once.
enum class Loss : std::uint8_t {
    Concealed,  // Frames that were shown although they are damaged.
    CutOff,     // Files that ended before they should have.
    Rescaled,   // Frames that were fitted into a video of another size.
    Retimed,    // Frames whose time the output cannot hold.
    Colour,     // Frames whose colours a grey video cannot hold.
    Sound,      // Packets of sound that were left out.
    Tracks,     // Whole tracks that were left out.
    StaleFiles, // Files of an earlier, longer series that are still there.
    Rows,       // Rows that a table had no room for.
    Damaged,    // Frames that were skipped. These three are counted among the dropped frames.
    Late,       // Frames of a live source that were passed over to stay with it.
    Usb,        // Frames that a camera began and that never reached us.
};

// These are the keys of the kinds that --stats lists as losses.
inline constexpr std::array<std::string_view, 9> lossNames{
    "concealed", "cut_off", "rescaled", "retimed", "colour", "sound", "tracks", "stale_files", "rows"};

// Counts a loss. The message is shown unless it is empty or has been shown before.
using LossReporter = std::function<void(Loss, std::uint64_t count, const std::string& message)>;

} // namespace kernelcam
