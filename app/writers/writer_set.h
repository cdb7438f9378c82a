#pragma once

#include "writers/writer.h"

namespace kernelcam {

// Holds the files of one recording, each with its name and its writer. There is one file for all the views,
// or one for each. A recording that is cut into clips, or that has files for each still, closes them and
// opens the next ones.
// Threads: the recorder's alone.
class WriterSet {
public:
    // Throws Error. The files that were opened before that stay in the set, so that they can be finished.
    void open(const RecordingOptions& options, const Views& views, const Result& first,
              const LossReporter& lose);

    // Finishes every file, even if one fails, and then throws the first failure.
    void close(const Ending& ending);

    void reportStaleClips(const LossReporter& lose) const;

    bool isOpen() const { return !writers_.empty(); }
    const std::vector<std::unique_ptr<Writer>>& writers() const { return writers_; }
    const Path& latestFile() const { return latestFile_; }

    // These cover all the files so far, but only the first hundred are listed.
    const std::vector<Path>& files() const { return files_; }
    std::uint64_t bytesWritten() const;

private:
    std::vector<std::unique_ptr<Writer>> writers_;
    std::vector<OutputName> clipNames_;
    std::vector<Path> files_;
    Path latestFile_;
    std::uint64_t closedCount_ = 0;
    std::uint64_t closedBytes_ = 0;
};

} // namespace kernelcam
