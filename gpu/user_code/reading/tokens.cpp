#include "user_code/reading/tokens.h"
#include "base/lists.h"

#include <array>

namespace kernelcam {
namespace {

bool isDigit(char letter)
{
    return letter >= '0' && letter <= '9';
}

bool isWordLetter(char letter)
{
    return (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z') || isDigit(letter) ||
           letter == '_';
}

// Quoted text that is never closed ends with its line.
std::size_t quotedLength(std::string_view text)
{
    std::size_t length = 1;
    while (length < text.size() && text[length] != text.front() && text[length] != '\n')
        length += text[length] == '\\' ? 2 : 1;
    return length < text.size() && text[length] == text.front() ? length + 1 : std::min(length, text.size());
}

std::size_t numberLength(std::string_view text)
{
    std::size_t length = 1;
    const auto isExponentSign = [&] {
        return (text[length] == '-' || text[length] == '+') && (text[length - 1] | ' ') == 'e';
    };
    while (length < text.size() &&
           (isWordLetter(text[length]) || text[length] == '.' || text[length] == '\'' || isExponentSign()))
        ++length;
    return length;
}

// Shifts stay two tokens, because ">>" may also close two templates.
std::size_t codeLength(std::string_view text)
{
    constexpr auto pairs =
        std::to_array<std::string_view>({"==", "!=", "<=", ">=", "&&", "||",
                                         "+=", "-=", "*=", "/=", "|=", "&=", "^=", "++", "--", "->", "::"});
    if (text.front() == '"' || text.front() == '\'')
        return quotedLength(text);
    if (isDigit(text.front()) || (text.front() == '.' && text.size() > 1 && isDigit(text[1])))
        return numberLength(text);
    if (isWordLetter(text.front()))
        return std::ranges::find_if_not(text, isWordLetter) - text.begin();
    return contains(pairs, text.substr(0, 2)) ? 2 : 1;
}

int depthChangeAt(const Token& token, bool inTypes = false)
{
    if (token == "(" || token == "[" || token == "{" || (inTypes && token == "<"))
        return 1;
    return token == ")" || token == "]" || token == "}" || (inTypes && token == ">") ? -1 : 0;
}

} // namespace

bool Token::isWord() const
{
    return !text.empty() && isWordLetter(text.front()) && !isDigit(text.front());
}

Tokens tokenise(std::string_view text, int file)
{
    Tokens tokens;
    bool startsLine = true;
    for (int line = 1; !text.empty();) {
        std::size_t length = 1;
        if (text.starts_with("//")) {
            length = std::min(text.find('\n'), text.size());
            tokens.comments.push_back({text.substr(2, length - 2), line, file});
        } else if (text.starts_with("/*")) {
            length = std::min(text.find("*/", 2), text.size()) + 2;
        } else if (text.front() == '\\') {
            const std::size_t next = text.find_first_not_of(" \t\r", 1);
            length = next != std::string_view::npos && text[next] == '\n' ? next + 1 : 1;
        } else if (text.front() == '\n') {
            startsLine = true;
        } else if (static_cast<signed char>(text.front()) > ' ') {
            length = codeLength(text);
            tokens.code.push_back({text.substr(0, length), line, file, startsLine});
            startsLine = false;
        }
        line += static_cast<int>(std::ranges::count(text.substr(0, length), '\n'));
        text.remove_prefix(std::min(length, text.size()));
    }
    return tokens;
}

std::string_view textAt(TokenSpan tokens, std::size_t place)
{
    return place < tokens.size() ? tokens[place].text : std::string_view();
}

std::size_t closingOf(TokenSpan tokens, std::size_t open)
{
    const bool inTypes = textAt(tokens, open) == "<";
    int depth = 0;
    for (std::size_t place = open; place < tokens.size(); ++place) {
        depth += depthChangeAt(tokens[place], inTypes);
        if (depth <= 0)
            return place;
    }
    return tokens.size();
}

TokenSpan withinBrackets(TokenSpan tokens, std::size_t open)
{
    const std::size_t close = closingOf(tokens, open);
    return close > open ? tokens.subspan(open + 1, close - open - 1) : TokenSpan();
}

std::vector<TokenSpan> splitAtCommas(TokenSpan tokens, bool inTypes)
{
    std::vector<TokenSpan> parts;
    int depth = 0;
    std::size_t start = 0;
    for (std::size_t place = 0; place < tokens.size(); ++place) {
        depth += depthChangeAt(tokens[place], inTypes);
        if (depth == 0 && tokens[place] == ",") {
            parts.push_back(tokens.subspan(start, place - start));
            start = place + 1;
        }
    }
    if (start < tokens.size())
        parts.push_back(tokens.subspan(start));
    return parts;
}

TokenSpan statementAround(TokenSpan tokens, std::size_t place)
{
    const auto isBoundary = [&](std::size_t at) {
        return tokens[at] == ";" || tokens[at] == "{" || tokens[at] == "}";
    };
    std::size_t start = place;
    std::size_t end = place;
    while (start > 0 && !isBoundary(start - 1))
        --start;
    while (end < tokens.size() && !isBoundary(end))
        ++end;
    return tokens.subspan(start, end - start);
}

bool hasSequence(TokenSpan tokens, std::initializer_list<std::string_view> texts)
{
    return !std::ranges::search(tokens, texts, {}, &Token::text).empty();
}

std::string joined(TokenSpan tokens)
{
    std::string text;
    for (const Token& token : tokens)
        text.append(!text.empty() && isWordLetter(text.back()) && isWordLetter(token.text.front()) ? " " : "")
            .append(token.text);
    return text;
}

} // namespace kernelcam
