#include "source/video/connection.h"

#include "base/text.h"
#include "common/files.h"
#include "common/secrets.h"

extern "C" {
#include <libavutil/opt.h>
}
#include <QUrl>
#include <fmt/format.h>

namespace kernelcam {
namespace {

// People leave #, / and ? unescaped in passwords, and each of them would end the URL's login early.
std::string withEscapedLogin(std::string url)
{
    const std::size_t start = url.find("://") + 3;
    const std::size_t end = url.rfind('@');
    if (end == std::string::npos || end < start || QUrl(QString::fromStdString(url)).isValid())
        return url;
    const QByteArray login = QByteArray::fromStdString(url.substr(start, end - start));
    return url.replace(start, end - start, login.toPercentEncoding(":%").toStdString());
}

} // namespace

Connection::Connection(const std::string& location, bool isStream, const SourceContext& context)
    : url_("file:" + location), safeLocation_(withoutSecrets(location)), isStream_(isStream),
      stop_(context.stop), clock_(context.clock)
{
    if (!isStream) {
        std::error_code ignored;
        if (location == standardInputName) {
            // If the shell has redirected a file to standard input, it is opened again by name, so that
            // seeking works.
            isPipe_ = !std::filesystem::is_regular_file(standardInputPath, ignored);
            url_ = isPipe_ ? "pipe:0" : fmt::format("file:{}", standardInputPath);
            safeLocation_ = "stdin";
            return;
        }
        isPipe_ = std::filesystem::is_fifo(location, ignored);
        if (!isPipe_)
            checkReadable(location);
        return;
    }

    const std::string scheme = lowerCase(location.substr(0, location.find(':')));
    url_ = withEscapedLogin(scheme + location.substr(scheme.size()));
    if (scheme != "http" && scheme != "https")
        return;
    av::Options options;
    addOptionsTo(options);
    const AVIOInterruptCB interrupt = interrupter();
    AVIOContext* opened = nullptr;
    allowTime();
    if (const int code = avio_open2(&opened, url_.c_str(), AVIO_FLAG_READ, &interrupt, options.get());
        code < 0)
        fail(code);
    http_.reset(opened);
}

std::string Connection::quotedName() const
{
    return inQuotes(safeLocation_);
}

std::string Connection::contentType() const
{
    std::uint8_t* text = nullptr;
    if (http_)
        av_opt_get(http_.get(), "mime_type", AV_OPT_SEARCH_CHILDREN, &text);
    const std::unique_ptr<std::uint8_t, decltype(&av_free)> owner(text, av_free);
    return text != nullptr ? lowerCase(reinterpret_cast<const char*>(text)) : "";
}

void Connection::addOptionsTo(av::Options& options) const
{
    // A local playlist must not reach the network, nor a remote one the disk.
    options.set("protocol_whitelist", isStream_ ? "http,https,httpproxy,tcp,tls,udp,rtp,rtmp,rtmps,srt,crypto"
                                                : url_.substr(0, url_.find(':')));
    if (!isStream_)
        return;
    options.set("rtsp_flags", "prefer_tcp");
    options.set("analyzeduration", "1000000");
    // A file whose connection drops is asked for again from that byte, if its server takes ranges.
    options.set("reconnect", "1");
    options.set("reconnect_delay_max", "1");
}

AVIOInterruptCB Connection::interrupter()
{
    const auto shouldGiveUp = [](void* opaque) {
        const auto& self = *static_cast<const Connection*>(opaque);
        return self.stop_.stop_requested() || self.hasTimedOut() ? 1 : 0;
    };
    return {shouldGiveUp, this};
}

void Connection::allowTime(int times)
{
    if (isStream_)
        deadline_ = clock_->now() + times * std::chrono::seconds(5);
}

void Connection::fail(int code) const
{
    const std::string name = quotedName();
    if (!isStream_)
        throw Error(
            fmt::format("{} is not a video or an image that can be read ({}). Check that it plays elsewhere.",
                        name, av::errorText(code)));
    if (code == AVERROR_HTTP_UNAUTHORIZED || code == AVERROR_HTTP_FORBIDDEN)
        throw Error(
            fmt::format("The stream {} refused the login. Check the user name and the password.", name));
    if (code == AVERROR_PROTOCOL_NOT_FOUND)
        throw Error(
            fmt::format("The stream {} is not of a kind that Kernelcam opens. Use RTSP or HTTP.", name));

    std::string cause = av::errorText(code);
    if (hasTimedOut())
        cause = "it timed out";
    else if (code == AVERROR_EOF)
        cause = "the server closed the connection";
    // A password such as 1234#5 reads as a port, so nothing tells that it needs escaping.
    const std::size_t mark = url_.find_first_of("#/?", url_.find("://") + 3);
    const bool mayCutLogin = mark != std::string::npos && url_.find('@', mark) != std::string::npos;
    throw SourceUnavailable(
        fmt::format("Cannot read the stream {}: {}. {}", name, cause,
                    mayCutLogin ? "If its password has a #, a / or a ?, write those as %23, %2F and %3F."
                                : "Check the address and the network."));
}

} // namespace kernelcam
