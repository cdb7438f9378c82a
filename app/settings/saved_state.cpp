#include "settings/saved_state.h"

#include "base/text.h"
#include "chain/preset_store.h"
#include "common/json.h"

#include <fmt/format.h>

namespace kernelcam {

NLOHMANN_JSON_SERIALIZE_ENUM(RecordFormat, {{RecordFormat::Mp4, "mp4"},
                                            {RecordFormat::Matroska, "mkv"},
                                            {RecordFormat::Lossless, "lossless"},
                                            {RecordFormat::Take, "take"}})
NLOHMANN_JSON_SERIALIZE_ENUM(Quality, {{Quality::Standard, "standard"},
                                       {Quality::Small, "small"},
                                       {Quality::High, "high"}})
NLOHMANN_JSON_SERIALIZE_ENUM(OverlayDetail, {{OverlayDetail::Brief, "brief"},
                                             {OverlayDetail::Full, "full"},
                                             {OverlayDetail::Hidden, "hidden"}})

namespace {

constexpr int stateVersion = 1;
constexpr std::size_t largestState = 4 << 20;
constexpr std::size_t mostRecentFiles = 8;

SavedLayout layoutFromJson(const Json& saved, const Chain& chain)
{
    SavedLayout layout{{saved.value("workspace", "")},
                       saved.value("visited", std::vector<std::string>()),
                       saved.value("geometry", ""),
                       saved.value("panel", true),
                       saved.value("overlay", OverlayDetail::Brief),
                       std::clamp(saved.value("text_scale", 1.0), smallestTextScale, largestTextScale),
                       saved.value("dock_arithmetic", false)};
    for (const auto& [workspace, names] :
         saved.value("tiles", std::map<std::string, std::vector<std::string>>())) {
        for (const std::string& name : names)
            addMissing(layout.tiling.tiles[workspace], chain.parseViews(name));
    }
    return layout;
}

Json toJson(const SavedLayout& layout)
{
    return {{"workspace", layout.tiling.workspace}, {"tiles", layout.tiling.tiles},
            {"visited", layout.visitedWorkspaces},  {"geometry", layout.geometry},
            {"panel", layout.showsPanel},           {"overlay", layout.overlay},
            {"text_scale", layout.textScale},       {"dock_arithmetic", layout.docksArithmetic}};
}

SavedState fromJson(const Json& saved)
{
    if (saved.at("version") != stateVersion)
        throw Error("It is of another version.");
    SavedState state;
    state.lastSource = saved.value("last_source", "");
    state.recentFiles = saved.value("recent_files", std::vector<std::string>{});
    state.loop = saved.value("loop", true);
    state.chain = parsePreset(saved.value("settings", ""), "its settings").chain;
    state.layout = layoutFromJson(saved.value("layout", Json::object()), state.chain);

    const Json cameras = saved.value("cameras", Json::object());
    for (const auto& [id, camera] : cameras.items()) {
        const std::string mode = camera.value("mode", "");
        state.cameras[id] = {mode.empty() ? Mode{} : parseMode(mode),
                             camera.value("controls", ControlValues{})};
    }
    const Json recording = saved.value("recording", Json::object());
    state.recording = {
        recording.value("format", RecordFormat::Mp4),
        recording.value("quality", Quality::Standard),
        recording.value("content", ""),
        {recording.value("titles", false), recording.value("timing", false)},
        recording.value("videos_folder", ""),
        recording.value("pictures_folder", ""),
        recording.value("when", ""),
        // A user whose state predates this key has recorded plain views so far, and goes on doing so.
        recording.value("as_shown", false),
        recording.value("stage_height", 0) == largeStageSize.height ? largeStageSize : usualStageSize};
    const Json code = saved.value("code", Json::object());
    const SavedCode usual;
    state.code = {code.value("drafts", usual.drafts),
                  code.value("trusted", usual.trusted),
                  code.value("files", usual.files),
                  std::clamp(code.value("font", usual.fontSize), smallestCodeFont, largestCodeFont),
                  code.value("editor", usual.showsEditor),
                  code.value("file_digests", usual.fileDigests),
                  code.value("answers", usual.answers),
                  code.value("passed", usual.passed)};
    return state;
}

Json toJson(const SavedState& state)
{
    Json cameras = Json::object();
    for (const auto& [id, camera] : state.cameras)
        cameras[id] = {{"mode", formatMode(camera.mode)}, {"controls", camera.controls}};
    const RecordingPreferences& recording = state.recording;
    return {
        {"version", stateVersion},
        {"last_source", state.lastSource},
        {"recent_files", state.recentFiles},
        {"loop", state.loop},
        {"settings", formatPreset(state.chain, {})},
        {"layout", toJson(state.layout)},
        {"cameras", cameras},
        {"code",
         {{"drafts", state.code.drafts},
          {"trusted", state.code.trusted},
          {"files", state.code.files},
          {"file_digests", state.code.fileDigests},
          {"answers", state.code.answers},
          {"passed", state.code.passed},
          {"font", state.code.fontSize},
          {"editor", state.code.showsEditor}}},
        {"recording",
         {{"format", recording.format},
          {"quality", recording.quality},
          {"content", recording.content},
          {"when", recording.when},
          {"as_shown", recording.asShown},
          {"stage_height", recording.stageSize.height},
          {"titles", recording.burnIn.titles},
          {"timing", recording.burnIn.timing},
          {"videos_folder", recording.videosFolder.string()},
          {"pictures_folder", recording.picturesFolder.string()}}},
    };
}

} // namespace

std::optional<std::string> rememberedName(const SourceInfo& source)
{
    if (source.isPipe || (source.kind == SourceKind::Video && source.name == "stdin"))
        return std::nullopt;
    switch (source.kind) {
    case SourceKind::Camera: return source.cameraId;
    case SourceKind::Scene: return source.name;
    case SourceKind::Stream:
    case SourceKind::Gstreamer: return std::nullopt;
    default: break;
    }
    std::error_code ignored;
    return std::filesystem::absolute(source.name, ignored).lexically_normal().string();
}

void SavedState::remember(const SourceInfo& source)
{
    lastSource = rememberedName(source).value_or(lastSource);
    if (source.endless || !rememberedName(source))
        return;
    std::erase(recentFiles, lastSource);
    recentFiles.insert(recentFiles.begin(), lastSource);
    recentFiles.resize(std::min(recentFiles.size(), mostRecentFiles));
}

Path savedStatePath()
{
    return configFolder() / "state.json";
}

SavedState loadState(const Path& path, std::string& notice)
{
    std::error_code ignored;
    if (!std::filesystem::exists(path, ignored))
        return {};
    try {
        return fromJson(parseJson(readFile(path, largestState)));
    } catch (const std::exception&) {
        Path aside = path.string() + ".unreadable";
        for (int number = 2; std::filesystem::exists(aside, ignored); ++number)
            aside = fmt::format("{}.unreadable-{}", path.string(), number);
        std::filesystem::rename(path, aside, ignored);
        notice = fmt::format(
            "The saved state could not be read, so Kernelcam has started afresh. It is kept as {}.",
            inQuotes(aside.string()));
        return {};
    }
}

void saveState(const Path& path, const SavedState& state)
{
    prepareFolder(path.parent_path());
    writeFile(path, jsonText(toJson(state)), IfExists::Replace);
}

} // namespace kernelcam
