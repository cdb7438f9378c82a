#include "record/writer_set.h"

#include "record/file_claims.h"
#include "record/output_names.h"

namespace kernelcam {

void WriterSet::open(const RecordingOptions& options, const Views& views, const Result& first,
                     const LossReporter& lose)
{
    auto* make = options.isTake                          ? makeTakeWriter
                 : isVideo(outputFormatOf(options.path)) ? makeVideoWriter
                                                         : makeImageWriter;
    const bool perView = wantsFilePerView(options.path);
    for (Path path = options.path; writers_.size() < (perView ? views.size() : 1);) {
        RecordingOptions file = options;
        file.views = perView ? Views{views[writers_.size()]} : views;
        file.path = perView ? pathForView(path, file.views.front()) : path;
        if (options.claims) // Which views there are may not have been known at the start.
            options.claims->claim(file.path, options.flagName());
        prepareFolder(file.path.parent_path());
        try {
            writers_.push_back(make({file, first, lose}));
            files_.push_back(file.path);
        } catch (const FileExists&) {
            if (!options.anotherPath)
                throw;
            path = options.anotherPath();
        }
    }
}

std::uint64_t WriterSet::bytesWritten() const
{
    std::uint64_t bytes = 0;
    for (const auto& writer : writers_)
        bytes += writer->bytesWritten();
    return bytes;
}

} // namespace kernelcam
