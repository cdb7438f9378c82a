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

char separatorOf(TableFormat format, bool hasDecimalComma)
{
    return format == TableFormat::Tabs ? '\t' : hasDecimalComma ? ';' : ',';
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
    // Where the comma is the decimal mark, a spreadsheet would take 12.345 for a number of thousands.
    if (text.size() > 4 && text[text.size() - 4] == '.')
        text += '0';
    return text == "-0" ? "0" : text;
}

FrameTable FrameTable::of(const Result& result, std::string_view step)
{
    const Frame& frame = result.frame;
    return {frame.file                                ? frame.file->filename().string()
            : frame.source->kind == SourceKind::Scene ? frame.source->name
                                                      : frame.source->title,
            frame.number, frame.realTime(), result.output.reportOf(step)->table, frame.time};
}

std::string formatHeader(TableFormat format, TableColumns columns, bool hasDecimalComma)
{
    if (format == TableFormat::JsonLines)
        return {};
    const char separator = separatorOf(format, hasDecimalComma);
    std::string line = fmt::format("source{0}frame{0}time", separator);
    for (const TableColumn* column : columns)
        line += fmt::format("{}{}", separator, column->name);
    return line + '\n';
}

std::string formatRows(TableFormat format, TableColumns columns, const FrameTable& rows, bool hasDecimalComma)
{
    constexpr TableColumn timeColumn{"time", 6};
    const Table& table = *rows.table;
    const char separator = separatorOf(format, hasDecimalComma);
    const auto number = [&](double value, const TableColumn& column) {
        std::string cell = formatCell(value, column);
        std::ranges::replace(cell, '.', hasDecimalComma ? ',' : '.');
        return cell;
    };
    // A step's settings may change while it is logged, so its columns are found by their names.
    std::vector<const TableColumn*> own;
    for (const TableColumn* column : columns) {
        const auto found = std::ranges::find(table.columns, column->name, &TableColumn::name);
        own.push_back(found != table.columns.end() ? *found : nullptr);
    }
    const std::string start = fmt::format("{1}{0}{2}{0}{3}", separator, asSpreadsheetText(rows.source),
                                          rows.frame, number(rows.time, timeColumn));
    std::string text;
    for (std::size_t row = 0; row < table.rowCount(); ++row) {
        if (format == TableFormat::JsonLines) {
            Json object{
                {"source", rows.source}, {"frame", rows.frame}, {"time", jsonCell(rows.time, timeColumn)}};
            for (const TableColumn* column : table.columns)
                object[column->name] = column->isText ? Json(table.wordAt(row, *column))
                                                      : jsonCell(table.at(row, *column), *column);
            text += jsonLine(object);
            continue;
        }
        text += start;
        for (const TableColumn* column : own)
            text += separator + (column == nullptr ? ""
                                 : column->isText  ? asSpreadsheetText(table.wordAt(row, *column))
                                                   : number(table.at(row, *column), *column));
        text += '\n';
    }
    return text;
}

} // namespace kernelcam
