#include "filters/code/tokens.h"

#include <algorithm>

namespace kernelcam {
namespace {

bool isWordLetter(char letter)
{
    return (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z') ||
           (letter >= '0' && letter <= '9') || letter == '_';
}

// Quoted text that is never closed ends with its line.
std::size_t quotedLength(std::string_view text)
{
    std::size_t length = 1;
    while (length < text.size() && text[length] != text.front() && text[length] != '\n')
        length += text[length] == '\\' ? 2 : 1;
    return length + 1;
}

} // namespace

Tokens tokenise(std::string_view text)
{
    Tokens tokens;
    for (int line = 1; !text.empty();) {
        std::size_t length = 1;
        if (text.starts_with("//")) {
            length = std::min(text.find('\n'), text.size());
            tokens.comments.push_back({text.substr(2, length - 2), line});
        } else if (text.starts_with("/*")) {
            length = std::min(text.find("*/", 2), text.size()) + 2;
        } else if (text.front() == '"' || text.front() == '\'') {
            length = quotedLength(text);
        } else if (text.front() > ' ' && text.front() != '\\') {
            length = std::max<std::size_t>(1, std::ranges::find_if_not(text, isWordLetter) - text.begin());
            tokens.code.push_back({text.substr(0, length), line});
        }
        line += static_cast<int>(std::ranges::count(text.substr(0, length), '\n'));
        text.remove_prefix(std::min(length, text.size()));
    }
    return tokens;
}

} // namespace kernelcam
