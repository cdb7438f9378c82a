#pragma once

#include "core/pass.h"

// Reads the frame, once, and makes the two views from which all others come.
namespace kernelcam {

inline constexpr View sourceView{
    .name = "source",
    .title = "Source",
    .help = "The frame in colour, rotated, mirrored, cropped and scaled as asked.",
    .format = PixelFormat::Bgr,
};

inline constexpr View greyView{
    .name = "grey",
    .title = "Grey",
    .help = "The brightness of the source view.",
};

// These move the crop, so that it keeps what it shows.
Assignments cropAfterMirroring(const Settings& settings, const Value& value);
Assignments cropAfterRotating(const Settings& settings, const Value& value);

inline constexpr Param inputMirror{
    .key = "input.mirror",
    .label = "Mirror",
    .help = "Swaps left and right in every view, after any rotation.",
    .type = ParamType::Switch,
    .initial = false,
    .implies = cropAfterMirroring,
    .shortcut = 'M',
};

inline constexpr std::array<std::string_view, 4> rotations{"0", "90", "180", "270"};
inline constexpr Param inputRotate{
    .key = "input.rotate",
    .label = "Rotate",
    .help = "Turns every view clockwise.",
    .type = ParamType::Choice,
    .initial = "0",
    .unit = "°",
    .choices = rotations,
    .implies = cropAfterRotating,
    .shortcut = 'R',
};

inline constexpr Param inputCrop{
    .key = "input.crop",
    .label = "Crop",
    .help = "The part of the picture that every view shows, after any rotation and mirroring.",
    .type = ParamType::Rectangle,
    .initial = "0,0,1,1",
};

inline constexpr Param inputScale{
    .key = "input.scale",
    .label = "Scale",
    .help = "Shrinks the cropped picture before any step sees it, which makes every step quicker. Positions "
            "in tables are then in the pixels of the smaller picture.",
    .initial = 1.0,
    .min = 0.05,
    .max = 1,
    .decimals = 2,
    .unit = "×",
};

// The engine's frames have 8 bits, so whoever reads a deeper one applies this before it calls the engine.
inline constexpr std::array<std::string_view, 2> namedRanges{"full", "auto"};
inline constexpr Param inputRange{
    .key = "input.range",
    .label = "Range",
    .help = "For a source of more than 8 bits, the values that become 0 and 255. With auto they are each "
            "frame's least and greatest.",
    .type = ParamType::Range,
    .initial = "full",
    .choices = namedRanges,
    .needsDeepFrame = true,
};

struct Orientation {
    int quarterTurns = 0; // Clockwise.
    bool mirrored = false;

    static Orientation from(const Settings& settings)
    {
        return {settings.choice<int>(inputRotate), settings.isOn(inputMirror)};
    }

    bool operator==(const Orientation&) const = default;
    bool changesNothing() const { return quarterTurns == 0 && !mirrored; }
    Size turn(Size frame) const { return quarterTurns % 2 == 0 ? frame : Size{frame.height, frame.width}; }

    // Returns the place in the frame that a pixel of the turned picture comes from.
    KERNELCAM_HOST_DEVICE Point origin(int x, int y, Size turned) const
    {
        const int right = turned.width - 1;
        const int bottom = turned.height - 1;
        const int unmirrored = mirrored ? right - x : x;
        switch (quarterTurns) {
        case 1: return {y, right - unmirrored};
        case 2: return {right - unmirrored, bottom - y};
        case 3: return {bottom - y, unmirrored};
        default: return {unmirrored, y};
        }
    }
};

// Says which part of the upright frame the views show, and at what size.
struct Framing {
    Size upright;
    Point first;
    Size cropped;
    Size scaled;

    static Framing from(const Settings& settings, Size frame);
};

// Tells whether the frame is only mirrored, and is a whole number of runs wide. A GPU then mirrors it while
// reading it.
bool isMirroredInRuns(const Settings& settings, Size frame);

// Tells whether the source view has the frame's own pixels, in their own places.
bool showsFrameAsItIs(const Settings& settings);

struct Plan;

Filter ingestFilter();

// A frame that is already BGR and upright can serve as the source view, so this rewrite removes the work of
// making that view.
void useFrameAsSource(Plan& plan);

std::unique_ptr<Pass> makeCpuIngest();
std::unique_ptr<Pass> makeCudaIngest();

} // namespace kernelcam
