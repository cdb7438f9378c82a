#include "user_code/reading/sources.h"
#include "base/lists.h"
#include "base/text.h"
#include "user_code/reading/tokens.h"

#include <array>
#include <fmt/format.h>

namespace kernelcam {
namespace {

// Code that is copied from a web page or a slide often has spaces that a compiler does not know.
std::string withPlainSpaces(std::string text)
{
    for (const std::string_view space :
         {"\xC2\xA0", "\xE2\x80\x8B", "\xE2\x80\x82", "\xE2\x80\x83", "\xE2\x80\x89", "\xEF\xBB\xBF"}) {
        for (std::size_t at = text.find(space); at != std::string::npos; at = text.find(space, at))
            text.erase(at + 1, space.size() - 1)[at] = ' ';
    }
    return text;
}

} // namespace

std::vector<SourceFile> sourcesOf(std::string_view program)
{
    std::vector<SourceFile> files(1);
    const std::string text = withPlainSpaces(std::string(program));
    for (const std::string_view line : split(text, '\n')) {
        if (line.starts_with(headerMark) && isHeaderName(line.substr(headerMark.size())))
            files.push_back({std::string(line.substr(headerMark.size())), ""});
        else
            files.back().text.append(line).push_back('\n');
    }
    return files;
}

bool isHeaderName(std::string_view name)
{
    constexpr std::array endings{".h", ".hpp", ".hh", ".cuh", ".inl", ".cu"};
    const std::string lower = lowerCase(name);
    return name.size() < 48 &&
           lower.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_-.") == std::string::npos &&
           !lower.starts_with('.') && !lower.starts_with("kernelcam_") &&
           std::ranges::any_of(endings, [&](const char* ending) { return lower.ends_with(ending); });
}

std::vector<std::string> headersNamedIn(std::string_view text)
{
    std::vector<std::string> names;
    const std::vector<Token> code = tokenise(text).code;
    for (std::size_t place = 2; place < code.size(); ++place) {
        const std::string_view quoted = code[place].text;
        if (code[place - 2] == "#" && code[place - 1] == "include" && quoted.size() > 2 &&
            quoted.front() == '"' && isHeaderName(quoted.substr(1, quoted.size() - 2)))
            addMissing(names, {std::string(quoted.substr(1, quoted.size() - 2))});
    }
    return names;
}

std::string formatDiagnostics(const std::string& file, const Diagnostics& diagnostics)
{
    std::string text;
    for (const auto& [line, message, header] : diagnostics)
        text += fmt::format("{}{}:{}: {}", text.empty() ? "" : "\n", header.empty() ? file : header, line,
                            message);
    return text;
}

} // namespace kernelcam
