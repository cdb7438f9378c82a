#include "source/stills/still_list.h"

#include "base/text.h"
#include "common/numbered_name.h"
#include "source/stills/image_file.h"
#include <QMimeDatabase>
#include <algorithm>
#include <fmt/format.h>

namespace kernelcam {
namespace {

constexpr std::string_view digits = "0123456789";

// Splits a name into runs of digits, and single other characters.
std::vector<std::string> piecesOf(const Path& path)
{
    const std::string name = lowerCase(path.filename().string());
    std::vector<std::string> pieces;
    for (std::size_t at = 0; at < name.size(); at += pieces.back().size())
        pieces.push_back(name.substr(
            at, std::max<std::size_t>(1, std::min(name.find_first_not_of(digits, at), name.size()) - at)));
    return pieces;
}

bool isNumber(const std::vector<std::string>& pieces, std::size_t index)
{
    return index < pieces.size() && digits.find(pieces[index][0]) != std::string_view::npos;
}

// Tells whether this piece is the second of just two numbers that a point or a comma joins. Three would be a
// date or a version.
bool mayBeFraction(const std::vector<std::string>& pieces, std::size_t index)
{
    const auto isJoined = [&](std::size_t second) {
        return isNumber(pieces, second) && isNumber(pieces, second - 2) &&
               (pieces[second - 1] == "." || pieces[second - 1] == ",");
    };
    return isJoined(index) && !isJoined(index - 2) && !isJoined(index + 2);
}

// Padding each number to one length lets the names be sorted as text.
std::vector<Path> sorted(const std::vector<Path>& files, bool readsFractions)
{
    std::vector<std::pair<std::string, Path>> keyed;
    for (const Path& file : files) {
        const std::vector<std::string> pieces = piecesOf(file);
        std::string key;
        for (std::size_t i = 0; i < pieces.size(); ++i) {
            if (!isNumber(pieces, i))
                key += pieces[i];
            else
                key += readsFractions && mayBeFraction(pieces, i) ? fmt::format("{:0<24}", pieces[i])
                                                                  : fmt::format("{:0>24}", pieces[i]);
        }
        // This puts t1.png before t1.5.png.
        const std::size_t ending = key.rfind('.');
        keyed.emplace_back(readsFractions && ending != std::string::npos ? key.insert(ending + 1, "/") : key,
                           file);
    }
    std::ranges::sort(keyed);
    std::vector<Path> inOrder(keyed.size());
    std::ranges::transform(keyed, inOrder.begin(), [](const auto& entry) { return entry.second; });
    return inOrder;
}

// A counter passes from 1.9 to 1.10, and a fraction is seldom written with a zero at its end. Only a fraction
// has a zero at its start while others are shorter.
StillList inNaturalOrder(const std::vector<Path>& files, const Path& location)
{
    bool hasFractions = false;
    bool startsWithZero = false;
    bool endsWithZero = false;
    for (const Path& file : files) {
        const std::vector<std::string> pieces = piecesOf(file);
        for (std::size_t i = 0; i < pieces.size(); ++i) {
            const bool isLong = mayBeFraction(pieces, i) && pieces[i].size() > 1;
            hasFractions = hasFractions || mayBeFraction(pieces, i);
            startsWithZero = startsWithZero || (isLong && pieces[i].front() == '0');
            endsWithZero = endsWithZero || (isLong && pieces[i].back() == '0');
        }
    }
    StillList list{sorted(files, hasFractions && (startsWithZero || !endsWithZero))};
    if (hasFractions && !startsWithZero && !endsWithZero && list.files != sorted(files, false))
        list.doubt = fmt::format("The names in {} are taken to hold decimal numbers, so 1.25 comes before "
                                 "1.5. If they are counters, pad them with zeros.",
                                 inQuotes(location.string()));
    return list;
}

} // namespace

StillList listStills(const Path& location)
{
    namespace fs = std::filesystem;
    std::error_code error;
    const bool isFolder = fs::is_directory(location, error);
    const auto pattern = NumberedName::parse(location.filename().string());
    if (!isFolder && (!pattern || fs::exists(location, error)))
        return {{location}};

    const Path folder = isFolder ? location : location.parent_path();
    std::vector<Path> files;
    std::vector<std::string> unreadable;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder.empty() ? "." : folder, error)) {
        const std::string name = entry.path().filename().string();
        const bool wanted = pattern && !isFolder ? pattern->numberIn(name).has_value()
                                                 : isImageName(name) && !name.starts_with('.');
        if (std::error_code ignored; wanted && entry.is_regular_file(ignored))
            files.push_back(folder / name);
        else if (isFolder && !wanted && !name.starts_with('.') &&
                 QMimeDatabase()
                     .mimeTypeForFile(QString::fromStdString(name), QMimeDatabase::MatchExtension)
                     .name()
                     .startsWith("image/"))
            unreadable.push_back(name);
    }
    if (files.empty())
        throw Error(fmt::format("Cannot open {}: {}. Check the path.", inQuotes(location.string()),
                                error                ? error.message()
                                : unreadable.empty() ? "there are no images there"
                                                     : "its pictures are of kinds that cannot be read"));
    StillList list = inNaturalOrder(files, location);
    std::ranges::sort(unreadable);
    list.unreadable = std::move(unreadable);
    return list;
}

} // namespace kernelcam
