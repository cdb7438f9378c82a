#pragma once

#include "common/ffmpeg.h"
#include "source/source.h"

namespace kernelcam {

// A connection gets the bytes of a file or a stream, and has its limits and its messages. Every wait ends at
// a stop request, and a stream's also at a time limit. Throws Error, or SourceUnavailable for a stream.
class Connection {
public:
    // It connects at once to an HTTP address, so that the answer can be looked at before a reader is chosen.
    // Small cameras serve only one client, so that same connection is then read.
    Connection(const std::string& location, bool isStream, const SourceContext& context);
    Connection(const Connection&) = delete;
    Connection& operator=(const Connection&) = delete;
    ~Connection() = default;

    bool isStream() const { return isStream_; }
    bool isPipe() const { return isPipe_; }
    const std::string& url() const { return url_; }
    const std::string& safeLocation() const { return safeLocation_; }
    std::string quotedName() const;

    AVIOContext* http() const { return http_.get(); } // Returns null for anything but HTTP.
    std::string contentType() const;

    void addOptionsTo(av::Options& options) const;
    AVIOInterruptCB interrupter();
    void allowTime(int times = 1); // Starts the time limit again.
    bool hasTimedOut() const { return clock_->now() > deadline_; }
    [[noreturn]] void fail(int code) const;

private:
    std::string url_;
    std::string safeLocation_;
    bool isStream_;
    bool isPipe_ = false;
    std::stop_token stop_;
    SharedClock clock_;
    TimePoint deadline_ = TimePoint::max();
    std::unique_ptr<AVIOContext, av::Free> http_;
};

} // namespace kernelcam
