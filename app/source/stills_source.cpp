#include "source/stills_source.h"

#include "common/numbered_name.h"
#include "core/text.h"
#include "source/image_file.h"

#include <fmt/format.h>

#include <cmath>

namespace kernelcam {
namespace {

namespace fs = std::filesystem;

// Sorts as text in natural order: each run of digits is padded to one length.
std::string naturalKey(const Path& path)
{
    constexpr std::string_view digits = "0123456789";
    const std::string name = lowerCase(path.filename().string());
    std::string key;
    for (std::size_t at = 0; at < name.size();) {
        const std::size_t end = std::min(name.find_first_not_of(digits, at), name.size());
        key += end == at ? name.substr(at, 1) : fmt::format("{:0>24}", name.substr(at, end - at));
        at = std::max(end, at + 1);
    }
    return key;
}

class StillsSource final : public Source {
public:
    StillsSource(const Path& location, double fps, SourceContext context)
        : context_(std::move(context)), files_(listStills(location)), period_(1 / fps)
    {
        const bool single = files_.size() == 1;
        info_ = {
            .kind = single ? SourceKind::Still : SourceKind::Stills,
            .name = location.string(),
            .title = (location.has_filename() ? location : location.parent_path()).filename().string(),
            .mode = {.fps = single ? 0 : fps},
            .duration = single ? 0 : period_ * static_cast<double>(files_.size()),
        };
    }

    std::optional<Frame> read() override
    {
        if (next_ >= files_.size())
            return std::nullopt;
        const std::size_t index = next_++;
        const auto start = SteadyClock::now();
        try {
            if (std::error_code ignored; files_.size() > 1 && !fs::exists(files_[index], ignored))
                throw CorruptFrame(fmt::format("{} is no longer there.", inQuotes(files_[index].string())));
            Frame frame{readImageFile(files_[index], context_), period_ * static_cast<double>(index),
                        period_};
            frame.decodeMs = millisecondsSince(start);
            info_.mode.size = frame.image.layout.size();
            info_.mode.format = formatName(frame.image.layout.format);
            return frame;
        } catch (const CorruptFrame& error) {
            if (files_.size() == 1)
                throw Error(error.what());
            context_.notify(fmt::format("{} It was skipped.", error.what()));
            throw;
        }
    }

    void seek(double seconds) override
    {
        const double index = std::floor((seconds + instant) / period_);
        next_ = std::min(static_cast<std::size_t>(std::max(index, 0.0)), files_.size() - 1);
    }

private:
    SourceContext context_;
    std::vector<Path> files_;
    double period_;
    std::size_t next_ = 0;
};

} // namespace

std::vector<Path> listStills(const Path& location)
{
    std::error_code error;
    const bool isFolder = fs::is_directory(location, error);
    const auto pattern = NumberedName::parse(location.filename().string());
    if (!isFolder && (!pattern || fs::exists(location, error)))
        return {location};

    const Path folder = isFolder ? location : location.parent_path();
    std::vector<std::pair<std::string, Path>> keyed;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder.empty() ? "." : folder, error)) {
        const std::string name = entry.path().filename().string();
        const bool wanted = pattern && !isFolder ? pattern->numberIn(name).has_value()
                                                 : isImageName(name) && !name.starts_with('.');
        std::error_code ignored;
        if (wanted && entry.is_regular_file(ignored))
            keyed.emplace_back(naturalKey(name), folder / name);
    }
    if (keyed.empty()) {
        throw Error(fmt::format("Cannot open {}: {}. Check the path.", inQuotes(location.string()),
                                error ? error.message() : "there are no images there"));
    }
    std::ranges::sort(keyed);
    std::vector<Path> files(keyed.size());
    std::ranges::transform(keyed, files.begin(), [](const auto& entry) { return entry.second; });
    return files;
}

std::unique_ptr<Source> openStills(const Path& location, double fps, const SourceContext& context)
{
    constexpr double defaultFps = 10;
    return std::make_unique<StillsSource>(location, fps > 0 ? fps : defaultFps, context);
}

} // namespace kernelcam
