#include "source/live/jpeg_stream.h"

#include "base/text.h"
#include "source/jpeg.h"
#include <condition_variable>
#include <fmt/format.h>
#include <mutex>
#include <utility>

namespace kernelcam {
namespace {

using namespace std::chrono_literals;

// Cameras disagree about where boundaries go and whether parts have lengths, so this ignores both, and finds
// the JPEGs by their own marks.
class JpegStream final : public Source {
public:
    JpegStream(std::string location, std::unique_ptr<Connection> connection, SourceContext context)
        : location_(std::move(location)), connection_(std::move(connection)), context_(std::move(context)),
          isMultipart_(connection_->contentType().starts_with("multipart/"))
    {
        const std::string& name = connection_->safeLocation();
        info_ = {.kind = SourceKind::Stream,
                 .name = name,
                 .title = name,
                 .endless = true,
                 .pacesItself = true,
                 .hasOwnTimes = false};
    }

    std::optional<Frame> read() override
    {
        // Junk does not extend the time limit.
        if (!std::exchange(isAwaitingPicture_, true))
            connection_->allowTime();
        while (true) {
            skipToJpeg();
            const JpegExtent extent = bytes_.starts_with(jpegStart)
                                          ? extentOfJpeg(bytes_)
                                          : JpegExtent{JpegExtent::Kind::Unfinished};
            if (extent.kind == JpegExtent::Kind::Whole)
                return takeJpeg(extent.bytes);
            if (constexpr std::size_t largest = 64 << 20;
                extent.kind == JpegExtent::Kind::Broken || nextPartHasBegun() || bytes_.size() > largest) {
                bytes_.erase(0, jpegStart.size());
                headersSeen_ = 0;
                throw CorruptFrame("A JPEG is cut off.");
            }
            if (!receive())
                return std::nullopt;
        }
    }

private:
    bool nextPartHasBegun() const
    {
        return bytes_.starts_with(jpegStart) && (bytes_.find("\nContent-Type: image/") != std::string::npos ||
                                                 bytes_.find("\nContent-type: image/") != std::string::npos);
    }

    // Two parts' headers with no JPEG between them mean that one part held junk.
    void skipToJpeg()
    {
        constexpr std::string_view header = "content-type:";
        const std::size_t start = bytes_.find(jpegStart);
        const std::string skipped = lowerCase(std::string_view(bytes_).substr(0, start));
        for (std::size_t used = 0;;) {
            const std::size_t found = skipped.find(header, used);
            if (found == std::string::npos) {
                const std::size_t mayBeginOne = std::min(bytes_.size(), header.size() - 1);
                bytes_.erase(0, start != std::string::npos ? start
                                                           : std::max(used, bytes_.size() - mayBeginOne));
                return;
            }
            used = found + header.size();
            if (++headersSeen_ > 1) {
                bytes_.erase(0, used);
                throw CorruptFrame("A part holds no JPEG.");
            }
        }
    }

    Frame takeJpeg(std::size_t length)
    {
        auto jpeg = std::make_shared<std::vector<std::uint8_t>>(
            bytes_.begin(), bytes_.begin() + static_cast<std::ptrdiff_t>(length));
        bytes_.erase(0, length);
        // A picture that never changes is asked for less and less often.
        interval_ =
            last_ && *last_ == *jpeg ? std::min<SteadyClock::duration>(2 * interval_, 2s) : shortestInterval;
        last_ = jpeg;
        ++picturesInAnswer_;
        headersSeen_ = 0;
        isAwaitingPicture_ = false;
        return {imageOfJpeg(std::move(jpeg))};
    }

    // Returns false at the end of a single picture that is not to be fetched again.
    bool receive()
    {
        std::array<std::uint8_t, 1 << 16> block;
        const int count = connection_->hasTimedOut()
                              ? AVERROR_EXIT
                              : avio_read_partial(connection_->http(), block.data(), block.size());
        if (count >= 0) {
            bytes_.append(block.begin(), block.begin() + count);
            return true;
        }
        if (context_.stop.stop_requested())
            return false;
        if (isMultipart_ || picturesInAnswer_ != 1 || connection_->hasTimedOut())
            connection_->fail(count);
        if (!context_.use.isWatched && !context_.use.hasLimit)
            return false;

        std::mutex mutex;
        std::unique_lock lock(mutex);
        std::condition_variable_any never;
        context_.clock->waitUntil(askedAt_ + interval_, never, lock, context_.stop, [] { return false; });
        askedAt_ = context_.clock->now();
        connection_.reset();
        connection_ = std::make_unique<Connection>(location_, true, context_);
        bytes_.clear();
        picturesInAnswer_ = 0;
        return true;
    }

    static constexpr SteadyClock::duration shortestInterval = 100ms;

    std::string location_;
    std::unique_ptr<Connection> connection_;
    SourceContext context_;
    bool isMultipart_;
    std::string bytes_;
    int headersSeen_ = 0; // This counts from the last JPEG.
    std::uint64_t picturesInAnswer_ = 0;
    bool isAwaitingPicture_ = false;
    std::shared_ptr<const std::vector<std::uint8_t>> last_;
    TimePoint askedAt_ = context_.clock->now();
    SteadyClock::duration interval_ = shortestInterval;
};

} // namespace

bool carriesJpegs(Connection& connection, const SourceUse& use)
{
    AVIOContext* http = connection.http();
    const std::string type = connection.contentType();
    if (http == nullptr || type.starts_with("multipart/"))
        return http != nullptr;
    if (avio_size(http) > 0)
        return type.starts_with("image/jp") && (use.isWatched || use.hasLimit);

    // These bytes are still in FFmpeg's buffer afterwards, so going back needs nothing of the server.
    std::array<char, jpegStart.size()> start{};
    avio_read(http, reinterpret_cast<std::uint8_t*>(start.data()), start.size());
    avio_seek(http, 0, SEEK_SET);
    return std::string_view(start.data(), start.size()) == jpegStart;
}

std::unique_ptr<Source> openJpegStream(const std::string& location, std::unique_ptr<Connection> connection,
                                       const SourceContext& context)
{
    return std::make_unique<JpegStream>(location, std::move(connection), context);
}

} // namespace kernelcam
