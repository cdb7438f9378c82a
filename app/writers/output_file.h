#pragma once

#include "common/ffmpeg.h"
#include "common/new_file.h"

namespace kernelcam {

// Writes a container through our own descriptor, so that no file is replaced without asking, and every
// failure has its cause. Throws Error.
class OutputFile {
public:
    OutputFile(Path path, const char* formatName, IfExists ifExists);
    OutputFile(const OutputFile&) = delete;
    OutputFile& operator=(const OutputFile&) = delete;
    ~OutputFile();

    AVFormatContext& container() { return *container_; }
    const Path& path() const { return file_.path(); }
    std::uint64_t size() const { return size_; }

    AVStream& addStream(const AVCodecParameters& parameters, AVRational timeBase);
    void begin(av::Options& options);
    void write(AVPacket& packet);

    // Ends the fragment or cluster, so that all so far plays whatever happens next. If a later
    // write fails, the file is cut back to here.
    void secure();
    void end();

    // Puts the file in the place of the one that it replaces, if any.
    void finish() { file_.finish(); }
    // If the file is waiting to replace another, this says where each of the two is. Otherwise it is empty.
    std::string whereabouts() const;

    // Rewrites a finished, fragmented MP4 as an ordinary one, which editors and older players handle better.
    // If that cannot be done quickly and safely, the file stays as it is.
    void defragment(double videoSeconds);

private:
    int receive(std::span<const std::uint8_t> bytes);
    void check(int code);

    NewFile file_;
    AVFormatContext* container_ = nullptr;
    std::uint64_t position_ = 0;
    std::uint64_t size_ = 0;
    std::uint64_t securedSize_ = 0;
    std::string failure_;
};

// Tells whether a container can hold a track without re-encoding it.
bool containerHolds(const char* formatName, const AVCodecParameters& codec, AVRational timeBase);

} // namespace kernelcam
