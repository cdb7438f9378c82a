#pragma once

#include "pipeline/result.h"

namespace kernelcam {

enum class TableFormat : std::uint8_t {
    Csv,
    Tabs, // This is what spreadsheets take from the clipboard.
    JsonLines,
};

// Holds one frame's rows, with what says where they are from.
struct FrameTable {
    std::string source;
    std::uint64_t frame;
    double time;
    std::shared_ptr<const Table> table;
    double position = 0; // This is its time as the player counts it, which differs in slow motion.

    static FrameTable of(const Result& result, std::string_view step);
};

// Formats a value with no more than its column's decimals, and with a decimal point in any locale.
std::string formatCell(double value, const TableColumn& column);

// Returns the line of column names. JSON lines have none. With a decimal comma, CSV has semicolons between
// its cells.
std::string formatHeader(TableFormat format, TableColumns columns, bool hasDecimalComma = false);

// Returns a line for each row, which starts with the frame's source, number and time. A column that the table
// lacks is left empty.
std::string formatRows(TableFormat format, TableColumns columns, const FrameTable& rows,
                       bool hasDecimalComma = false);

} // namespace kernelcam
