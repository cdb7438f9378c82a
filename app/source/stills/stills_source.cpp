#include "source/stills/stills_source.h"

#include "base/text.h"
#include "source/stills/image_file.h"
#include "source/stills/still_list.h"
#include <algorithm>
#include <fmt/format.h>

namespace kernelcam {
namespace {

// Plays each page of each file. A file is taken to have one page until it has been opened, since opening
// thousands of them first would hold up the picture.
class StillsSource final : public Source {
public:
    StillsSource(const Path& location, double fps, SourceContext context)
        : context_(std::move(context)), fps_(fps)
    {
        StillList list = listStills(location);
        if (!list.doubt.empty())
            context_.notify(list.doubt);
        if (const std::size_t count = list.unreadable.size(); count > 0) {
            context_.notify(fmt::format("{}{} left out, as that kind of picture cannot be read. Convert such "
                                        "pictures to PNG or JPEG.",
                                        inQuotes(list.unreadable.front()),
                                        count == 1 ? " is" : fmt::format(" and {} more are", count - 1)));
        }
        files_ = std::move(list.files);
        for (std::size_t file = 0; file < files_.size(); ++file)
            entries_.push_back({file, 0, 0, usualSeconds()});
        info_ = {.name = location.string(),
                 .title = (location.has_filename() ? location : location.parent_path()).filename().string()};
        retime();
        if (files_.size() == 1)
            open(0);
        if (entries_.size() == 1 && fps > 0)
            context_.notify("The rate in --mode has no effect: this is a single image.");
    }

    std::optional<Frame> read() override
    {
        if (next_ >= entries_.size())
            return std::nullopt;
        const std::size_t index = next_++;
        const auto start = SteadyClock::now();
        try {
            ImageFile& file = open(index);
            Frame frame = file.frame(entries_[index].page, context_);
            frame.number = index;
            frame.file = std::make_shared<Path>(files_[entries_[index].file]);
            frame.time = entries_[index].time;
            frame.duration = entries_[index].seconds;
            frame.decodeMs = millisecondsSince(start);
            info_.mode.size = frame.image.layout.size();
            info_.mode.format = formatName(frame.image.layout.format);
            return frame;
        } catch (const Error& error) {
            if (entries_.size() == 1)
                throw;
            context_.notify(fmt::format("{} {} was skipped.", error.what(),
                                        entries_[index].page > 0 ? "A page of it" : "It"));
            throw CorruptFrame(error.what());
        }
    }

    void seek(double seconds) override
    {
        const auto later = std::ranges::upper_bound(entries_, seconds + instant, {}, &Entry::time);
        next_ = std::max<std::ptrdiff_t>(later - entries_.begin(), 1) - 1;
    }

private:
    struct Entry {
        std::size_t file;
        std::size_t page;
        double time;
        double seconds;
    };

    double usualSeconds() const { return fps_ > 0 ? 1 / fps_ : 0.1; }

    ImageFile& open(std::size_t index)
    {
        const Entry entry = entries_[index];
        if (!opened_ || openedIndex_ != entry.file) {
            opened_.reset();
            if (std::error_code ignored;
                files_.size() > 1 && !std::filesystem::exists(files_[entry.file], ignored))
                throw Error(fmt::format("{} is no longer there.", inQuotes(files_[entry.file].string())));
            opened_ = openImageFile(files_[entry.file]);
            openedIndex_ = entry.file;
        }

        const std::vector<double>& pages = opened_->pageSeconds();
        if (entry.page >= pages.size())
            throw Error(fmt::format("{} has changed, and has fewer pages now.",
                                    inQuotes(files_[entry.file].string())));
        if (pages.size() > 1 &&
            std::ranges::equal_range(entries_, entry.file, {}, &Entry::file).size() == 1) {
            std::vector<Entry> own;
            own.reserve(pages.size());
            for (const double seconds : pages)
                own.push_back(
                    {entry.file, own.size(), 0, fps_ == 0 && seconds > 0 ? seconds : usualSeconds()});
            entries_.insert(entries_.erase(entries_.begin() + static_cast<std::ptrdiff_t>(index)),
                            own.begin(), own.end());
            retime();
        }
        return *opened_;
    }

    void retime()
    {
        double time = 0;
        for (Entry& entry : entries_)
            entry.time = std::exchange(time, time + entry.seconds);
        const bool isSingle = entries_.size() == 1;
        info_.kind = isSingle ? SourceKind::Still : SourceKind::Stills;
        info_.duration = isSingle ? 0 : time;
        info_.mode.fps = isSingle ? 0 : roundedRate(static_cast<double>(entries_.size()) / time, 1e-4);
    }

    SourceContext context_;
    double fps_;
    std::vector<Path> files_;
    std::vector<Entry> entries_;
    std::unique_ptr<ImageFile> opened_;
    std::size_t openedIndex_ = 0;
    std::size_t next_ = 0;
};

} // namespace

std::unique_ptr<Source> openStills(const Path& location, double fps, const SourceContext& context)
{
    return std::make_unique<StillsSource>(location, fps, context);
}

} // namespace kernelcam
