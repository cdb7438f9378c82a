#include "record/table_text.h"

#include "common/json.h"
#include "core/text.h"
#include <fmt/format.h>

namespace kernelcam {
namespace {

// A spreadsheet would run a cell that starts like a formula, and an apostrophe before it makes it text.
std::string asSpreadsheetText(const std::string& text)
{
    const std::size_t first = text.find_first_not_of(' ');
    const bool isLikeFormula = first != std::string::npos &&
                               std::string_view("=+-@\t\r\n").find(text[first]) != std::string_view::npos;
    std::string cell = (isLikeFormula ? "'" : "") + text;
    if (cell.find_first_of(",;\"\t\r\n") == std::string::npos)
        return cell;
    for (std::size_t at = cell.find('"'); at != std::string::npos; at = cell.find('"', at + 2))
        cell.insert(at, 1, '"');
    return '"' + cell + '"';
}

char separatorOf(TableFormat format)
{
    return format == TableFormat::Tabs ? '\t' : ',';
}

} // namespace

std::string formatCell(double value, const TableColumn& column)
{
    std::string text = fmt::format("{:.{}f}", value, column.decimals);
    if (column.decimals > 0)
        text.resize(text.find_last_not_of('.', text.find_last_not_of('0')) + 1);
    return text == "-0" ? "0" : text;
}

std::string formatHeader(TableFormat format, TableColumns columns)
{
    if (format == TableFormat::JsonLines)
        return {};
    std::string line = fmt::format("source{0}frame{0}time", separatorOf(format));
    for (const TableColumn& column : columns)
        line += fmt::format("{}{}", separatorOf(format), column.name);
    return line + '\n';
}

std::string formatRows(TableFormat format, TableColumns columns, const Table& table, const Frame& frame)
{
    const bool isJson = format == TableFormat::JsonLines;
    const std::string source = frame.file                                ? frame.file->filename().string()
                               : frame.source->kind == SourceKind::Scene ? frame.source->name
                                                                         : frame.source->title;
    const std::string time = formatCell(frame.time, {"time", 6});
    std::string start =
        fmt::format("{1}{0}{2}{0}{3}", separatorOf(format), asSpreadsheetText(source), frame.number, time);
    if (isJson)
        start = fmt::format(R"({{"source":{},"frame":{},"time":{})", trimmed(jsonLine(source)), frame.number,
                            time);

    std::string text;
    for (std::size_t row = 0; row < table.rowCount(); ++row) {
        text += start;
        for (const TableColumn& column : columns) {
            const int place = table.find(column.name);
            const std::string cell = place < 0 ? "" : formatCell(table.at(row, place), column);
            text += isJson ? fmt::format(R"(,"{}":{})", column.name, cell.empty() ? "null" : cell)
                           : separatorOf(format) + cell;
        }
        text += isJson ? "}\n" : "\n";
    }
    return text;
}

} // namespace kernelcam
