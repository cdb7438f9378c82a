#include "source/video/take_source.h"

#include "core/text.h"
#include "source/image_file.h"
#include "take/lossless_codec.h"

#include <fmt/format.h>

#include <cmath>
#include <deque>

namespace kernelcam {
namespace {

const AVDictionaryEntry* versionOf(const Demuxer& demuxer)
{
    return av_dict_get(demuxer.container().metadata, takeVersionTag, nullptr, 0);
}

class TakeSource final : public Source {
public:
    TakeSource(std::unique_ptr<Demuxer> demuxer, SourceContext context)
        : demuxer_(std::move(demuxer)), context_(std::move(context)),
          tick_(av_q2d(demuxer_->video().time_base))
    {
        if (const std::string_view version = versionOf(*demuxer_)->value;
            !contains(readableTakeVersions, version)) {
            throw Error(fmt::format(
                "{} is a take of version {}, and this Kernelcam reads versions up to {}. Update Kernelcam.",
                demuxer_->quotedName(), inQuotes(version), takeVersion));
        }
        info_ = demuxer_->describe();
        info_.isTake = true;
    }

    std::optional<Frame> read() override
    {
        if (pending_.empty() && !readPacket()) {
            if (demuxer_->endedEarly())
                context_.notify(
                    fmt::format("{} is cut off: the rest of it is missing.", demuxer_->quotedName()));
            return std::nullopt;
        }
        const av::Packet packet = std::move(pending_.front());
        pending_.pop_front();
        try {
            return decode(*packet);
        } catch (const Error& error) { // Skipping a frame would silently change all that follow.
            throw Error(fmt::format("The take {} is damaged at {:.2f} s: {}", demuxer_->quotedName(),
                                    timeOf(*packet), error.what()));
        }
    }

    void seek(double seconds) override
    {
        pending_.clear();
        demuxer_->seek(std::llround(std::floor(std::max(seconds, 0.0) / tick_)));
        while (readPacket() && timeOf(*pending_.back()) <= seconds + instant)
            pending_.erase(pending_.begin(), pending_.end() - 1);
    }

private:
    double timeOf(const AVPacket& packet) const
    {
        return tick_ * static_cast<double>(std::max(packet.pts, packet.dts));
    }

    bool readPacket()
    {
        av::Packet packet(av_packet_alloc());
        if (!demuxer_->read(*packet))
            return false;
        pending_.push_back(std::move(packet));
        return true;
    }

    Frame decode(const AVPacket& packet)
    {
        const auto start = SteadyClock::now();
        TakeEntry entry = readEntry(packet);
        std::span<const std::uint8_t> data = entry.frame.data;
        if (data.empty())
            data = {packet.data, static_cast<std::size_t>(packet.size)};

        Frame frame{.time = timeOf(packet), .duration = tick_ * static_cast<double>(packet.duration)};
        if (entry.frame.codec == "jpeg") {
            frame.image = decodeJpeg(data, context_.pool);
            frame.jpeg = std::make_shared<Bytes>(data.begin(), data.end());
        } else {
            frame.image = decoder_.decode(entry.frame, data, context_.pool);
        }
        frame.recorded = std::make_shared<RecordedCall>(std::move(entry.call));
        frame.decodeMs = millisecondsSince(start);
        info_.mode.size = frame.image.layout.size();
        info_.mode.format = frame.jpeg ? "MJPG" : formatName(frame.image.layout.format);
        return frame;
    }

    std::unique_ptr<Demuxer> demuxer_;
    SourceContext context_;
    double tick_;
    LosslessDecoder decoder_;
    std::deque<av::Packet> pending_;
};

} // namespace

bool isTake(Demuxer& demuxer)
{
    if (versionOf(demuxer) == nullptr || demuxer.describe().endless)
        return false;
    const av::Packet first(av_packet_alloc());
    const bool hasEvents =
        demuxer.read(*first) &&
        av_packet_get_side_data(first.get(), AV_PKT_DATA_MATROSKA_BLOCKADDITIONAL, nullptr) != nullptr;
    demuxer.seek(0);
    return hasEvents;
}

bool anyCallInTake(Demuxer& demuxer, const std::function<bool(const RecordedCall&)>& test)
{
    if (!contains(readableTakeVersions, versionOf(demuxer)->value))
        return false;
    for (av::Packet packet(av_packet_alloc()); demuxer.read(*packet); av_packet_unref(packet.get())) {
        if (test(readEntry(*packet).call))
            return true;
    }
    return false;
}

std::unique_ptr<Source> openTake(std::unique_ptr<Demuxer> demuxer, const SourceContext& context)
{
    return std::make_unique<TakeSource>(std::move(demuxer), context);
}

} // namespace kernelcam
