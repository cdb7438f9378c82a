#pragma once

#include "record/writer.h"

namespace kernelcam {

// The files of one recording, each with its name and its writer: one for all the views, or one for each.
// Threads: the recorder's alone.
class WriterSet {
public:
    // Throws Error. The files that were opened before that stay in the set, so that they can be finished.
    void open(const RecordingOptions& options, const Views& views, const Result& first,
              const LossReporter& lose);

    const std::vector<std::unique_ptr<Writer>>& writers() const { return writers_; }
    const std::vector<Path>& files() const { return files_; }
    std::uint64_t bytesWritten() const;

private:
    std::vector<std::unique_ptr<Writer>> writers_;
    std::vector<Path> files_;
};

} // namespace kernelcam
