#pragma once

#include "display/viewport.h"
#include "params/shapes.h"
#include <memory>
#include <optional>

namespace kernelcam {

struct StatisticsSnapshot;

enum class OverlayDetail : std::uint8_t { Brief, Full, Hidden };
enum class Blank : std::uint8_t { No, Black, White };

// The stage is recorded at these sizes, whatever the window's size is.
inline constexpr Size usualStageSize{1280, 720};
inline constexpr Size largeStageSize{1920, 1080};

// Names the row of a table that the user has chosen. It is known by its id, so it stays chosen as its blob
// moves.
struct ChosenRow {
    std::string step;
    double id;

    bool operator==(const ChosenRow&) const = default;
};

// Says where the mouse is, in terms that hold at any size of the stage.
struct Pointer {
    std::size_t tile;
    Corner at;

    bool operator==(const Pointer&) const = default;
};

// Says which part of the code the editor shows, and what it says beside each line.
struct CodeViewport {
    struct Remark {
        int line;
        std::string text;
        enum class Kind : std::uint8_t { Error, Finding, Figure } kind;

        bool operator==(const Remark&) const = default;
    };

    int firstLine = 1;
    int firstColumn = 0;
    // If these are 0, no editor is on screen, and the whole text is fitted.
    int lines = 0;
    int columns = 0;
    std::vector<Remark> remarks{};

    bool operator==(const CodeViewport&) const = default;
};

enum class Verdict : std::uint8_t { None, Open, Passed };

// The stage is the tiles, with all that is drawn over and around them. This holds what the stage shows
// besides a result.
struct StageState {
    Viewport viewport{};
    std::optional<Point> probe{};
    std::string probedView{}; // The probe is a pixel of this view, or else of the source.
    bool holdsProbe = false;  // The probe stays where it is, so that the mouse is free for the sliders.
    bool showsArithmetic = false;
    // The arithmetic has a strip of its own. Otherwise it lies over the tiles, so that they need not
    // move.
    bool docksArithmetic = false;
    std::optional<ChosenRow> chosenRow{};
    std::string caption{};
    std::string code{}; // This code is listed beside the tiles.
    CodeViewport codeViewport{};
    std::string text{}; // This stands in a pane above the tiles, with the verdict on any exercise.
    Verdict verdict = Verdict::None;
    std::optional<Pointer> pointer{};
    bool hasSpotlight = false;
    Blank blank = Blank::No;
    bool isDimmed = false; // The source is in trouble, so the pictures are old.
    double textScale = 1;
    OverlayDetail overlay = OverlayDetail::Brief;
    std::string playState{}; // This word, such as "frozen", is shown in place of the frame rate.
    std::shared_ptr<const StatisticsSnapshot> statistics{};

    bool operator==(const StageState&) const = default;

    // Pixels' values are written beside the probe, and over tiles that are zoomed in.
    bool needsWholeViews() const { return probe || viewport.zoom > 4; }
};

using SharedStageState = std::shared_ptr<const StageState>;

} // namespace kernelcam
