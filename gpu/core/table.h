#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace kernelcam {

// Declares a column. Code knows it by its address, and only people and files by its name.
struct TableColumn {
    std::string_view name; // Scripts depend on this name, so it can never change.
    int decimals = 0;      // Files get at most this many decimals. If it is 0, the values are whole numbers.
    bool isText = false;   // Each value is the place of a word in its table's `words`.
};

using TableColumns = std::span<const TableColumn* const>;

// The window labels, outlines and picks the rows of any table that has these columns.
inline constexpr TableColumn idColumn{"id"};
inline constexpr TableColumn xColumn{"x", 4};
inline constexpr TableColumn yColumn{"y", 4};
inline constexpr TableColumn leftColumn{"left"};
inline constexpr TableColumn topColumn{"top"};
inline constexpr TableColumn widthColumn{"width"};
inline constexpr TableColumn heightColumn{"height"};
inline constexpr TableColumn areaColumn{"area"};
inline constexpr TableColumn scaledAreaColumn{"area", 6};
inline constexpr TableColumn unitColumn{"unit", 0, true};
inline constexpr TableColumn speedColumn{"speed", 4};

// Lists columns that no other table has.
template <std::size_t Count>
constexpr std::array<const TableColumn*, Count> addressesOf(const std::array<TableColumn, Count>& columns)
{
    std::array<const TableColumn*, Count> addresses{};
    for (std::size_t i = 0; i < Count; ++i)
        addresses[i] = &columns[i];
    return addresses;
}

// A table holds the numbers that one step has found in one frame.
struct Table {
    TableColumns columns{};
    std::vector<double> values{}; // The values go row by row.
    std::size_t omitted = 0;      // This many rows were found but left out, because there were too many.
    std::vector<std::string> words{};
    double pixelLength = 1; // Places and sizes in a real unit have been multiplied by this.

    std::size_t rowCount() const { return columns.empty() ? 0 : values.size() / columns.size(); }
    double at(std::size_t row, std::size_t place) const { return values[row * columns.size() + place]; }

    bool has(const TableColumn& column) const { return placeOf(column) < columns.size(); }
    double at(std::size_t row, const TableColumn& column) const { return at(row, placeOf(column)); }

    const std::string& wordAt(std::size_t row, const TableColumn& column) const
    {
        return words.at(static_cast<std::size_t>(at(row, column)));
    }
    double pixelAreaAt(std::size_t row) const
    {
        return has(areaColumn) ? at(row, areaColumn) : at(row, scaledAreaColumn) / pixelLength / pixelLength;
    }

private:
    std::size_t placeOf(const TableColumn& column) const
    {
        return std::find(columns.begin(), columns.end(), &column) - columns.begin();
    }
};

} // namespace kernelcam
