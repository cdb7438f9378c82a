#pragma once

#include "source/source.h"

namespace kernelcam {

// Describes a source whose kind is known, but which has not been opened yet.
struct SourceSpec {
    SourceKind kind = SourceKind::Scene;
    std::string location{}; // It may hold a password: show displayName() instead.
    Mode mode{};
    CameraMemories remembered{};
    double start = 0;       // A file begins to play at this time, in seconds.
    std::string cameraId{}; // If it is given, no other camera that turns up at the location will do.

    std::string displayName() const;
    // A stream may be live too, but only opening it would tell.
    bool isLive() const
    {
        return kind == SourceKind::Camera || kind == SourceKind::Scene || kind == SourceKind::Gstreamer;
    }
};

bool isUrl(std::string_view text);
// Returns the path that a file:// URL stands for, or any other text as it is.
std::string withoutFileScheme(std::string_view text);

// Works out what the user means, without opening it. Throws Error if there is no such thing.
SourceSpec resolveSource(std::string_view text, const Mode& mode = {});

SourceOpener openerFor(const SourceSpec& spec);

} // namespace kernelcam
