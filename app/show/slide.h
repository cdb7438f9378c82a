#pragma once

#include "chain/preset.h"
#include "display/stage_state.h"
#include "engine/engine.h"

namespace kernelcam {

// As a slide's source, this means the one on the command line, or else the first camera, or else the demo
// scene.
inline constexpr std::string_view anyCamera = "camera";

// Says where playback stands. A time or a frame applies only to a file.
struct PlayPosition {
    bool isFrozen = false;
    std::optional<double> time{};
    std::optional<std::uint64_t> frame{};
};

struct SlideProbe {
    enum class Place : std::uint8_t { Nowhere, Pixel, Centre };

    Place place = Place::Nowhere;
    Point pixel{};
};

struct SlidePin {
    std::optional<Preset> preset{}; // It is empty if nothing is pinned.
};

// A slide is a moment of a talk. Whatever it leaves out stays as it was.
struct Slide {
    std::optional<std::string> source{}; // A file has its whole path.
    std::optional<PlayPosition> position{};
    std::optional<Preset> chain{};
    std::optional<Views> views{};
    std::optional<double> zoom{};
    std::optional<Corner> centre{};
    std::optional<SlideProbe> probe{};
    std::optional<SlidePin> pinned{};
    std::optional<double> wipe{};
    std::optional<EngineChoice> engine{};
    std::optional<OverlayDetail> timing{};
    std::optional<std::string> caption{};

    // These four belong to one slide alone.
    std::string text{};     // It stands in a pane on the stage.
    std::string notes{};    // Only the presenter sees them.
    std::string exercise{}; // This names a code step whose kernel the learner is to complete.
    double seconds = 0;     // If it is 0, the slide waits for a key.

    // Returns this slide, with whatever it leaves out taken from an earlier one.
    Slide after(const Slide& earlier) const;
    // Returns only those parts of this slide that `other` has too.
    Slide limitedTo(const Slide& other) const;
};

using Slides = std::vector<Slide>;

} // namespace kernelcam
