#pragma once

#include "chain/preset.h"
#include "engine/engine.h"
#include "record/recording_options.h"
#include "show/slide.h"
#include "source/source.h"

namespace kernelcam {

// Says what one run of the pipeline is to do, with a window or without.
struct RunOptions {
    bool hasWindow = true;
    std::vector<std::string> warnings{}; // These are about options that have no effect.

    std::optional<std::string> source{};
    std::vector<std::string> laterSources{}; // `process` takes each in its turn.
    double start = 0;
    Mode mode{};
    FileReading reading{};
    // These three are checked later, against the chain that they are for: see run/chain_flags.h.
    std::optional<Preset> preset{};
    Edit edit{};                        // It comes after the preset, and so wins over it.
    std::optional<std::string> views{}; // These are kept as they were typed.
    bool allowsCode = false;
    EngineOptions engine{};
    std::optional<std::uint64_t> frames{};
    std::optional<double> duration{};
    std::string stats{};
    bool overwrites = false;
    std::vector<RecordingOptions> outputs{}; // These may be a video or images, a take, and a table.
    std::string when{};                      // This names a step, as it was typed.

    bool fullscreen = false;
    bool isKiosk = false;
    bool recordsAsShown = false;
    std::optional<std::string> microphone{}; // For these two, an empty string means the default device.
    std::optional<std::string> virtualCamera{};
    Slides slides{};
    std::string showName{};
    std::size_t historyMib = 512;
    Path screenshot{};

    // A run with --frames or --duration has nobody watching it, so it waits for no source.
    bool isScripted() const { return frames || duration; }
};

} // namespace kernelcam
