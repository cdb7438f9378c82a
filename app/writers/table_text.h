#pragma once

#include "pipeline/result.h"

namespace kernelcam {

enum class TableFormat : std::uint8_t {
    Csv,
    Tabs, // This is what spreadsheets take from the clipboard.
    JsonLines,
};

// Formats a value with no more than its column's decimals, and with a decimal point in any locale.
std::string formatCell(double value, const TableColumn& column);

// Returns the line of column names. JSON lines have none.
std::string formatHeader(TableFormat format, TableColumns columns);

// Returns a line for each row, which starts with the frame's source, number and time. A column that the table
// lacks is left empty.
std::string formatRows(TableFormat format, TableColumns columns, const Table& table, const Frame& frame);

} // namespace kernelcam
