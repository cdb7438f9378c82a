#include "base/text.h"
#include "common/new_file.h"
#include "writers/table_text.h"
#include "writers/writer.h"
#include <unistd.h>

namespace kernelcam {
namespace {

constexpr TableColumn countColumn{"count"};
constexpr std::array summaryColumns{&countColumn};

// Each frame's rows go to the file in one write, so a program that is killed leaves whole lines.
class TableWriter final : public Writer {
public:
    explicit TableWriter(const WriterStart& start)
        : lose_(start.lose), step_(start.first.chain.view(start.options.views.front()).step->name),
          format_(outputFormatOf(start.options) == OutputFormat::Csv ? TableFormat::Csv
                                                                     : TableFormat::JsonLines),
          isSummary_(start.options.isSummary), sourceNames_(start.options.sourceNames),
          columns_(isSummary_ ? summaryColumns : start.first.output.tableOf(step_)->columns)
    {
        if (start.options.path != standardOutputName)
            file_.emplace(start.options.path, start.options.ifExists, NewFile::IfUnfinished::Keep);
        append(formatHeader(format_, columns_));
    }

    void write(const SharedResult& result, double /*time*/) override
    {
        // A frame that stands still is shown again at every edit, and is logged only once.
        const SharedResult previous = std::exchange(last_, result);
        if (previous && (previous == result || !result->isNewFrame))
            return;
        FrameTable rows = FrameTable::of(*result, step_);
        if (isSummary_)
            rows.table = std::make_shared<Table>(
                Table{summaryColumns, {static_cast<double>(rows.table->rowCount() + rows.table->omitted)}});
        if (const std::string path =
                result->frame.file ? result->frame.file->string() : result->frame.source->name;
            sourceNames_ && sourceNames_->contains(path))
            rows.source = sourceNames_->at(path);
        const Table& table = *rows.table;
        const bool isCsv = format_ == TableFormat::Csv;
        if (isCsv && table.columns.size() > columns_.size())
            lose_(Loss::Rows, 0,
                  "The step " + inQuotes(step_) +
                      " now has more columns than its log began with. Start another log to keep them.");
        append(formatRows(format_, columns_, rows));
    }

    void finish(const Ending& ending) override
    {
        if (file_ && ending.hasFailed && file_->standsBesideOldFile())
            lose_(Loss::CutOff, 0,
                  "The old " + inQuotes(file_->path().string()) +
                      " is as it was, and the rows so far are in " + inQuotes(file_->place().string()) + ".");
        else if (file_)
            file_->finish();
    }

    std::uint64_t bytesWritten() const override { return bytes_; }
    std::string encoderName() const override { return format_ == TableFormat::Csv ? "CSV" : "JSON lines"; }

private:
    void append(std::string_view text)
    {
        if (!file_) {
            writeToStandardOutput(text);
        } else if (!text.empty()) {
            file_->place(); // It throws if the file has been deleted.
            try {
                writeAll(file_->descriptor(),
                         {reinterpret_cast<const std::uint8_t*>(text.data()), text.size()}, file_->path());
            } catch (const Error&) {
                std::ignore = ftruncate(file_->descriptor().get(),
                                        static_cast<off_t>(bytes_)); // Half a line would mislead.
                throw;
            }
        }
        bytes_ += text.size();
    }

    LossReporter lose_;
    std::string step_;
    TableFormat format_;
    bool isSummary_;
    std::shared_ptr<const SourceNames> sourceNames_;
    TableColumns columns_;
    std::optional<NewFile> file_; // There is none for standard output.
    SharedResult last_;
    std::uint64_t bytes_ = 0;
};

} // namespace

std::unique_ptr<Writer> makeTableWriter(const WriterStart& start)
{
    return std::make_unique<TableWriter>(start);
}

} // namespace kernelcam
