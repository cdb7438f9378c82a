#include "source/video/take_source.h"

#include "base/text.h"
#include "chain/dependencies.h"
#include "common/mat.h"
#include "source/jpeg.h"
#include "take/lossless_codec.h"

#include <fmt/format.h>

#include <cmath>
#include <deque>
#include <opencv2/imgcodecs.hpp>

namespace kernelcam {
namespace {

// If the tag is lost, each frame's own events still say what they are.
std::string_view versionOf(const Demuxer& demuxer)
{
    const AVDictionaryEntry* tag = av_dict_get(demuxer.container().metadata, takeVersionTag, nullptr, 0);
    return tag != nullptr ? tag->value : takeVersion;
}

class TakeSource final : public Source {
public:
    TakeSource(std::unique_ptr<Demuxer> demuxer, SourceContext context)
        : demuxer_(std::move(demuxer)), context_(std::move(context)),
          tick_(av_q2d(demuxer_->video().time_base))
    {
        if (const std::string_view version = versionOf(*demuxer_); !contains(readableTakeVersions, version)) {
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
            reachEnd();
            return std::nullopt;
        }
        const av::Packet packet = std::move(pending_.front());
        pending_.pop_front();
        try {
            return decode(*packet);
        } catch (const Error& error) {
            reportDamage(0, error.what());
            if (nextNumber_)
                ++*nextNumber_;
            throw CorruptFrame(error.what());
        }
    }

    void seek(double seconds) override
    {
        pending_.clear();
        nextNumber_.reset();
        lastTime_.reset();
        // A take of version 1 has no numbers of its own, so they are counted from its start, or else
        // estimated.
        const double from =
            context_.use.needsExactNumbers && versionOf(*demuxer_) == "1" ? 0 : std::max(seconds, 0.0);
        demuxer_->seek(std::llround(std::floor(from / tick_)));
        std::uint64_t passed = 0;
        for (; readPacket() && timeOf(*pending_.back()) <= seconds + instant; ++passed)
            pending_.erase(pending_.begin(), pending_.end() - 1);
        count_ = from == 0 ? std::max<std::uint64_t>(passed, 1) - 1 : std::llround(from * info_.mode.fps);
    }

private:
    void reportDamage(std::uint64_t framesMissing, std::string_view cause)
    {
        const std::string message = fmt::format("The take {} is damaged at {:.2f} s: {}. Damaged frames are "
                                                "skipped, so steps that remember may differ from then on.",
                                                demuxer_->quotedName(), lastTime_.value_or(0), cause);
        context_.lose(Loss::Damaged, framesMissing, std::exchange(hasSaidDamage_, true) ? "" : message);
    }

    void reachEnd()
    {
        if (std::exchange(hasEnded_, true))
            return;
        if (demuxer_->endedEarly()) {
            context_.lose(
                Loss::CutOff, 1,
                fmt::format("{} is cut off: the rest of it is missing or damaged.", demuxer_->quotedName()));
            context_.lose(Loss::Damaged, std::llround(demuxer_->secondsMissing() * info_.mode.fps), "");
        } else if (demuxer_->hasSkippedData()) {
            // Without numbers, it cannot be known how many frames that part held.
            reportDamage(isNumbered_ ? 0 : 1, "a part of it cannot be read");
        }
    }

    // The container's own bytes have no checksum, so frames may have gone missing, or have wrong times.
    void checkOrder(std::optional<std::uint64_t> number, double time)
    {
        isNumbered_ = number.has_value();
        if (number && nextNumber_ && *number != *nextNumber_)
            reportDamage(*number > *nextNumber_ ? *number - *nextNumber_ : 0, "frames are missing");
        else if (lastTime_ && time <= *lastTime_)
            reportDamage(0, "its times are out of order");
        nextNumber_ = number ? std::optional(*number + 1) : std::nullopt;
        lastTime_ = time;
    }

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

    // After a seek, the frame that holds a picture may never have been read. It is fetched, and reading then
    // goes on from where it was.
    TakeBytes fetch(const StoredPicture& wanted, std::int64_t lastRead)
    {
        const auto packetAt = [this](std::int64_t time) {
            demuxer_->seek(time);
            av::Packet packet(av_packet_alloc());
            while (demuxer_->read(*packet) && packet->pts < time)
                av_packet_unref(packet.get());
            return packet;
        };
        const av::Packet holder = packetAt(wanted.storedAt);
        packetAt(lastRead);
        for (StoredPicture& stored : readEntry(*holder).pictures) {
            if (stored.name == wanted.name && !stored.png.empty())
                return std::move(stored.png);
        }
        throw Error("a picture is missing");
    }

    SharedPicture pictureOf(const StoredPicture& stored, std::int64_t lastRead)
    {
        auto& [storedAt, known] = pictures_[stored.name];
        if (known && storedAt == stored.storedAt)
            return known;
        Picture picture;
        try {
            const cv::Mat pixels =
                cv::imdecode(stored.png.empty() ? fetch(stored, lastRead) : stored.png, cv::IMREAD_COLOR);
            checkFrameSize({pixels.cols, pixels.rows}, "a picture");
            picture.bgr = context_.pool.acquire(asImageView(pixels).layout);
            pixels.copyTo(asMat(picture.bgr));
        } catch (const Error&) {
            picture.problem = fmt::format("The take's copy of {} is damaged.", inQuotes(stored.name));
        }
        storedAt = stored.storedAt;
        return known = std::make_shared<Picture>(std::move(picture));
    }

    // When takes had version 1, a model was lost as soon as no view needed it. So a step that is needed again
    // starts afresh.
    void restartResumedSteps(RecordedCall& call)
    {
        Views views = call.views;
        addMissing(views, call.hidden);
        std::vector<std::string> running;
        for (const StepPass& made : passesBehind(call.chain, views)) {
            running.push_back(made.step->name);
            if (lastRunning_ && !contains(*lastRunning_, made.step->name))
                addMissing(call.resumedSteps, {made.step->name});
        }
        lastRunning_ = std::move(running);
    }

    Frame decode(const AVPacket& packet)
    {
        const auto start = SteadyClock::now();
        TakeEntry entry = readEntry(packet);
        std::span<const std::uint8_t> data = entry.frame.data;
        if (data.empty())
            data = {packet.data, static_cast<std::size_t>(packet.size)};

        Frame frame{.time = timeOf(packet), .duration = tick_ * static_cast<double>(packet.duration)};
        frame.image = entry.frame.codec == "jpeg"
                          ? imageOfJpeg(std::make_shared<TakeBytes>(data.begin(), data.end()))
                          : decoder_.decode(entry.frame, data, context_.pool);
        checkOrder(entry.number, frame.time);
        frame.number = entry.number.value_or(count_);
        count_ = frame.number + 1;
        for (const StoredPicture& stored : entry.pictures)
            entry.call.pictures.byName[stored.name] =
                pictureOf(stored, pending_.empty() ? packet.pts : pending_.back()->pts);
        if (versionOf(*demuxer_) == "1")
            restartResumedSteps(entry.call);
        frame.timeScale = entry.call.timeScale;
        frame.recorded = std::make_shared<RecordedCall>(std::move(entry.call));
        frame.decodeMs = millisecondsSince(start);
        info_.mode.size = frame.image.layout.size();
        info_.mode.format = frame.image.jpeg ? "MJPG" : formatName(frame.image.layout.format);
        return frame;
    }

    std::unique_ptr<Demuxer> demuxer_;
    SourceContext context_;
    double tick_;
    LosslessDecoder decoder_;
    std::deque<av::Packet> pending_;
    std::map<std::string, std::pair<std::int64_t, SharedPicture>> pictures_;
    std::optional<std::uint64_t> nextNumber_ = 0;
    std::uint64_t count_ = 0;
    std::optional<double> lastTime_;
    std::optional<std::vector<std::string>> lastRunning_;
    bool isNumbered_ = false;
    bool hasSaidDamage_ = false;
    bool hasEnded_ = false;
};

} // namespace

bool hasTakesTag(const Demuxer& demuxer)
{
    return av_dict_get(demuxer.container().metadata, takeVersionTag, nullptr, 0) != nullptr;
}

bool isTake(Demuxer& demuxer)
{
    // More than one packet is looked at, because the first may be damaged.
    const bool mayBeOne = std::string_view(demuxer.container().iformat->name).starts_with("matroska") &&
                          !demuxer.describe().endless;
    return mayBeOne && demuxer.anyAhead(hasTakesTag(demuxer) ? 8 : 1, hasEntry);
}

bool anyCallInTake(Demuxer& demuxer, const std::function<bool(const RecordedCall&)>& test)
{
    if (!contains(readableTakeVersions, versionOf(demuxer)))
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
