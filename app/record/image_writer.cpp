#include "common/log.h"
#include "common/numbered_name.h"
#include "core/text.h"
#include "record/composer.h"
#include "record/flo_writer.h"
#include "record/output_names.h"
#include "record/snapshot.h"
#include "record/writer.h"

#include <fmt/format.h>

namespace kernelcam {
namespace {

class ImageWriter final : public Writer {
public:
    explicit ImageWriter(const WriterStart& start)
        : options_(start.options), lose_(start.lose), series_(seriesOf(options_.path)),
          format_(outputFormatOf(options_.path))
    {
    }

    void write(const SharedResult& result, double /*time*/) override
    {
        if (series_) {
            save(*result, options_.path.parent_path() / series_->with(count_++));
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
        if (series_)
            reportStaleFiles(*series_);
    }

    std::uint64_t bytesWritten() const override { return bytes_; }
    std::string encoderName() const override
    {
        if (format_ == OutputFormat::Flo)
            return "flo";
        return format_ == OutputFormat::Png ? "png" : "jpeg";
    }

private:
    // They are the user's, so they are not deleted.
    void reportStaleFiles(const NumberedName& series) const
    {
        std::vector<Path> stale = existingFiles(options_.path);
        std::erase_if(stale, [&](const Path& file) {
            return series.numberIn(file.filename().string()).value_or(0) < count_;
        });
        if (!stale.empty()) {
            lose_(Loss::StaleFiles, stale.size(),
                  fmt::format("This run wrote {} frames, and {} later ones from an earlier run are still "
                              "there, such as {}. Delete those before you use the series.",
                              count_, stale.size(), inQuotes(stale.front().string())));
        }
    }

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
    std::optional<NumberedName> series_;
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
