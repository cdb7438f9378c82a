#include "params/matrix.h"

#include "base/error.h"
#include "base/text.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace kernelcam {
namespace {

constexpr std::size_t longestText = 1 << 14;
constexpr double largestWeight = 1e6;
constexpr auto nowhere = std::string_view::npos;

using Words = std::vector<std::string_view>;

Words wordsOf(std::string_view text, std::string_view separators)
{
    Words words;
    while (!text.empty()) {
        const std::size_t end = std::min(text.find_first_of(separators), text.size());
        if (const std::string_view word = trimmed(text.substr(0, end)); !word.empty())
            words.push_back(word);
        text.remove_prefix(std::min(end + 1, text.size()));
    }
    return words;
}

std::string inPlainCharacters(std::string_view typed)
{
    constexpr std::array<std::pair<std::string_view, std::string_view>, 28> plain{{
        {"\uFEFF", ""}, {"\u00A0", " "}, {"\u2009", " "}, {"\u202F", " "}, {"\r\n", "\n"}, {"\r", "\n"},
        {"...\n", " "}, {"−", "-"},      {"–", "-"},      {"—", "-"},      {"‐", "-"},     {"\u2011", "-"},
        {"⁄", "/"},     {"×", "*"},      {"·", "*"},      {"½", "1/2"},    {"⅓", "1/3"},   {"⅔", "2/3"},
        {"¼", "1/4"},   {"¾", "3/4"},    {"⅕", "1/5"},    {"⅛", "1/8"},    {"⅑", "1/9"},   {"{", "["},
        {"}", "]"},     {" /", "/"},     {"/ ", "/"},     {"- ", "-"},
    }};
    std::string text;
    // This drops any comment.
    for (const std::string_view line : split(typed, '\n'))
        text += std::string(line.substr(0, line.find_first_of("%#"))) + '\n';
    for (const auto& [from, to] : plain) {
        for (std::size_t at = text.find(from); at != nowhere; at = text.find(from, at + to.size()))
            text.replace(at, from.size(), to);
    }
    return text;
}

std::optional<double> readWeight(std::string_view word)
{
    if (word.ends_with('f') || word.ends_with('F'))
        word.remove_suffix(1);
    const std::size_t stroke = word.find('/');
    const auto numerator = parseNumber(word.substr(0, stroke));
    const auto denominator = stroke == nowhere ? 1.0 : parseNumber(word.substr(stroke + 1));
    if (!numerator || !denominator || *denominator == 0)
        return std::nullopt;
    return *numerator / *denominator;
}

struct Factor {
    double times = 1;
    double over = 1;
};

// Reads what stands around the brackets, as in "k = 1/16 * np.array(" and ", dtype=float) / 16;".
Factor readFactor(std::string_view before, std::string_view after)
{
    Factor factor;
    const auto take = [&](std::string_view word, bool divides) {
        const auto number = readWeight(word);
        if (!number || (divides && *number == 0))
            throw UsageError(fmt::format("{} is not a factor. Give only the weights.", inQuotes(word)));
        (divides ? factor.over : factor.times) *= *number;
    };
    for (const std::string_view word : wordsOf(before.substr(before.find('=') + 1), " \t\n()*")) {
        if (word == "-")
            factor.times = -factor.times;
        else if (word.find_first_of("0123456789.-+/") == 0 && word != ".")
            take(word, false);
    }
    if (trimmed(after).starts_with(',')) // What follows is the rest of NumPy's arguments.
        after.remove_prefix(std::min(after.find(')'), after.size()));
    for (std::string_view word : wordsOf(after, " \t\n();*")) {
        if (word == "." || word.starts_with("./")) // MATLAB writes .* and ./ for these.
            word.remove_prefix(1);
        const bool divides = word.starts_with('/');
        if (!word.empty())
            take(word.substr(divides ? 1 : 0), divides);
    }
    return factor;
}

// A comma is decimal if it always stands alone inside a word: "0,5 1 0,5", but not "1,2,3" or "1, 2".
bool hasDecimalCommas(std::string_view body)
{
    return std::ranges::all_of(wordsOf(body, " \t\n;[]"), [](std::string_view word) {
        return std::ranges::count(word, ',') <= 1 && !word.starts_with(',') && !word.ends_with(',');
    });
}

std::vector<Words> rowsOf(std::string_view body)
{
    std::string cellBreaks = hasDecimalCommas(body) ? " \t\n" : " \t\n,";
    std::string_view rowBreaks = ";\n";
    const auto isOneCell = [&](std::string_view part) { return wordsOf(part, cellBreaks).size() <= 1; };
    if (body.find('[') != nowhere) {
        rowBreaks = "[]"; // NumPy wraps long rows.
    } else if (wordsOf(body, "\n").size() > 1 && std::ranges::all_of(wordsOf(body, ";\n"), isOneCell)) {
        rowBreaks = "\n"; // This is a spreadsheet's CSV, from a country that writes decimal commas.
        cellBreaks += ';';
    }
    std::vector<Words> rows;
    for (const std::string_view row : wordsOf(body, rowBreaks)) {
        if (Words cells = wordsOf(row, cellBreaks); !cells.empty())
            rows.push_back(std::move(cells));
    }
    return rows;
}

std::string cellOf(std::string_view word, Factor factor)
{
    const std::optional<double> weight = readWeight(word);
    if (!weight)
        throw UsageError(fmt::format("{} is not a number or a fraction.", inQuotes(word)));
    const double value = *weight * factor.times / factor.over;
    if (!(std::abs(value) <= largestWeight))
        throw UsageError(
            fmt::format("{} is outside the range of a weight, ±{}.", inQuotes(word), largestWeight));
    if (value == 0)
        return "0";
    const Words parts = wordsOf(word, "/");
    const double numerator = readWeight(parts.front()).value_or(0) * factor.times;
    const double denominator = readWeight(parts.size() > 1 ? parts.back() : "1").value_or(1) * factor.over;
    // The numerator and the denominator are too large or too small to be divided.
    if (!std::isnormal(numerator / denominator))
        return fmt::format("{}", value);
    return denominator == 1 ? fmt::format("{}", numerator) : fmt::format("{}/{}", numerator, denominator);
}

} // namespace

std::vector<double> Matrix::values() const
{
    std::vector<double> weights(cells.size());
    std::ranges::transform(cells, weights.begin(),
                           [](const auto& cell) { return readWeight(cell).value_or(0); });
    return weights;
}

Matrix parseMatrix(std::string_view text)
{
    if (text.size() > longestText)
        throw UsageError(fmt::format("It is too long for {0}x{0} weights.", maxMatrixSide));
    const std::string plain = inPlainCharacters(text);
    std::string_view body = plain;
    Factor factor;
    if (std::ranges::count(body, '[') != std::ranges::count(body, ']'))
        throw UsageError("A bracket is not closed.");
    if (const std::size_t open = body.find('[', body.find('=') < body.rfind('[') ? body.find('=') : 0);
        open != nowhere) {
        const std::size_t close = std::max(body.rfind(']'), open + 1);
        factor = readFactor(body.substr(0, open), body.substr(close + 1));
        body = body.substr(open + 1, close - open - 1);
    } else {
        body.remove_prefix(body.find('=') + 1);
    }

    const std::vector<Words> rows = rowsOf(body);
    if (rows.empty())
        throw UsageError("There are no weights in it.");
    Matrix matrix{static_cast<int>(rows.size()), static_cast<int>(rows.front().size())};
    for (int number = 1; const Words& row : rows) {
        for (const std::string_view word : row)
            matrix.cells.push_back(cellOf(word, factor));
        if (std::ssize(row) != matrix.columns)
            throw UsageError(
                fmt::format("Row {} has {} weights, and row 1 has {}.", number, row.size(), matrix.columns));
        ++number;
    }
    if (matrix.rows % 2 == 0 || matrix.columns % 2 == 0 ||
        std::max(matrix.rows, matrix.columns) > maxMatrixSide)
        throw UsageError(fmt::format("It has {} rows of {}.", matrix.rows, matrix.columns));
    return matrix;
}

std::string formatMatrix(const Matrix& matrix)
{
    std::string text;
    for (int i = 0; const std::string& cell : matrix.cells) {
        if (i > 0)
            text += i % matrix.columns == 0 ? "; " : " ";
        text += cell;
        ++i;
    }
    return text;
}

} // namespace kernelcam
