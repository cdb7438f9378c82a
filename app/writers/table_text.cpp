#include "writers/table_text.h"

#include "base/text.h"
#include "common/json.h"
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

// A number has the same digits as in a CSV file.
Json jsonCell(double value, const TableColumn& column)
{
    const double rounded = parseNumber(formatCell(value, column)).value_or(value);
    return rounded == std::floor(rounded) ? Json(std::llround(rounded)) : Json(rounded);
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
    for (const TableColumn* column : columns)
        line += fmt::format("{}{}", separatorOf(format), column->name);
    return line + '\n';
}

std::string formatRows(TableFormat format, TableColumns columns, const Table& table, const Frame& frame)
{
    const std::string source = frame.file                                ? frame.file->filename().string()
                               : frame.source->kind == SourceKind::Scene ? frame.source->name
                                                                         : frame.source->title;
    constexpr TableColumn timeColumn{"time", 6};
    const std::string start = fmt::format("{1}{0}{2}{0}{3}", separatorOf(format), asSpreadsheetText(source),
                                          frame.number, formatCell(frame.time, timeColumn));

    std::string text;
    for (std::size_t row = 0; row < table.rowCount(); ++row) {
        if (format == TableFormat::JsonLines) {
            Json object{
                {"source", source}, {"frame", frame.number}, {"time", jsonCell(frame.time, timeColumn)}};
            for (const TableColumn* column : columns)
                object[column->name] =
                    table.has(*column) ? jsonCell(table.at(row, *column), *column) : Json();
            text += jsonLine(object);
            continue;
        }
        text += start;
        for (const TableColumn* column : columns)
            text +=
                separatorOf(format) + (table.has(*column) ? formatCell(table.at(row, *column), *column) : "");
        text += '\n';
    }
    return text;
}

} // namespace kernelcam
