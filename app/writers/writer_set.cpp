#include "writers/writer_set.h"

#include "base/text.h"
#include "record/file_claims.h"
#include <fmt/format.h>

namespace kernelcam {
namespace {

auto writerFor(const RecordingOptions& options)
{
    const OutputFormat format = outputFormatOf(options);
    if (options.isTake() || options.isTable())
        return options.isTake() ? makeTakeWriter : makeTableWriter;
    if (format == OutputFormat::Y4m)
        return makeY4mWriter;
    return isVideo(format) ? makeVideoWriter : makeImageWriter;
}

} // namespace

void reportStaleFiles(const OutputName& name, std::uint64_t count, const LossReporter& lose)
{
    if (!name.series)
        return;
    std::vector<Path> stale = name.existingFiles();
    std::erase_if(stale, [&](const Path& file) {
        return name.series->numberIn(file.filename().string()).value_or(0) < count;
    });
    if (stale.empty())
        return;
    lose(Loss::StaleFiles, stale.size(),
         fmt::format(
             "This run wrote {} {}, and {} later ones from an earlier run are still there, such as {}. "
             "Delete those before you use the series.",
             count, isVideo(outputFormatOf(name.path)) ? "clips" : "frames", stale.size(),
             inQuotes(stale.front().string())));
}

void WriterSet::open(const RecordingOptions& options, const Views& views, const Result& first,
                     const LossReporter& lose)
{
    constexpr std::size_t mostListed = 100;
    const bool perView = wantsFilePerView(options);
    const bool numbersClips = isVideo(outputFormatOf(options));
    const Path& input = options.namesEachStill && first.frame.file ? *first.frame.file : options.input;
    for (RecordingOptions pattern = options; writers_.size() < (perView ? views.size() : 1);) {
        RecordingOptions file = options;
        file.views = perView ? Views{views[writers_.size()]} : views;
        const auto name = OutputName::of(pattern, perView ? file.views.front() : "", input);
        file.path = numbersClips ? name.numbered(closedCount_) : name.path;
        if (file.path != standardOutputName) {
            if (options.claims) // Which views there are may not have been known at the start.
                options.claims->claim(name);
            if (latestFile_.empty() || latestFile_.parent_path() != file.path.parent_path())
                prepareFolder(file.path.parent_path());
        }
        try {
            writers_.push_back(writerFor(options)({file, first, lose, name}));
        } catch (const FileExists&) {
            if (!options.anotherPath)
                throw;
            pattern.path = options.anotherPath();
            continue;
        }
        latestFile_ = file.path;
        if (files_.size() < mostListed)
            files_.push_back(file.path);
        if (numbersClips && closedCount_ == 0)
            clipNames_.push_back(name);
    }
}

void WriterSet::close(const Ending& ending)
{
    if (!isOpen())
        return;
    std::exception_ptr failure;
    for (const auto& writer : writers_) {
        try {
            writer->finish(ending);
        } catch (const std::exception&) {
            failure = failure ? failure : std::current_exception();
        }
    }
    closedBytes_ = bytesWritten();
    ++closedCount_;
    writers_.clear();
    if (failure)
        std::rethrow_exception(failure);
}

void WriterSet::reportStaleClips(const LossReporter& lose) const
{
    for (const OutputName& name : clipNames_)
        reportStaleFiles(name, closedCount_, lose);
}

std::uint64_t WriterSet::bytesWritten() const
{
    std::uint64_t bytes = closedBytes_;
    for (const auto& writer : writers_)
        bytes += writer->bytesWritten();
    return bytes;
}

} // namespace kernelcam
