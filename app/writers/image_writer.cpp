#include "base/text.h"
#include "common/log.h"
#include "common/numbered_name.h"
#include "record/output_names.h"
#include "record/snapshot.h"
#include "writers/composer.h"
#include "writers/flo_writer.h"
#include "writers/writer.h"

#include <fmt/format.h>

namespace kernelcam {
namespace {

class ImageWriter final : public Writer {
public:
    explicit ImageWriter(const WriterStart& start)
        : options_(start.options), lose_(start.lose), name_(start.name),
          format_(outputFormatOf(options_.path))
    {
    }

    void write(const SharedResult& result, double /*time*/) override
    {
        if (name_.series) {
            save(*result, name_.numbered(count_++));
            return;
        }
        last_ = result;
        if (++count_ == 2) {
            logWarning(fmt::format("{} will hold only the last frame. Put %04d in its name to keep them all.",
                                   inQuotes(options_.path.string())));
        }
    }

    void finish(const Ending& /*ending*/) override
    {
        if (last_)
            save(*last_, options_.path);
        reportStaleFiles(name_, count_, lose_);
    }

    std::uint64_t bytesWritten() const override { return bytes_; }
    std::string encoderName() const override
    {
        if (format_ == OutputFormat::Flo)
            return "flo";
        return format_ == OutputFormat::Png ? "png" : "jpeg";
    }

private:
    std::string encode(const Result& result) const
    {
        const Views& views = options_.views.empty() ? result.visible : options_.views;
        if (format_ == OutputFormat::Flo) {
            const auto [step, view] = result.chain.view(views.front());
            return encodeFlo(*result.output.find(step->nameOf(*view->numbers)));
        }
        const cv::Mat picture = composeStill(result, views, options_.canvasLimit, options_.burnIn);
        return encodeImage(imageWithPreset(picture, result, views), encoderName().c_str());
    }

    void save(const Result& result, const Path& path)
    {
        const std::string bytes = encode(result);
        writeFile(path, bytes, options_.ifExists);
        bytes_ += bytes.size();
    }

    RecordingOptions options_;
    LossReporter lose_;
    OutputName name_;
    OutputFormat format_;
    SharedResult last_;
    std::uint64_t count_ = 0;
    std::uint64_t bytes_ = 0;
};

} // namespace

std::unique_ptr<Writer> makeImageWriter(const WriterStart& start)
{
    return std::make_unique<ImageWriter>(start);
}

} // namespace kernelcam
