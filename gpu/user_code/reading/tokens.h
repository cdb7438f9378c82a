#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace kernelcam {

// A token is a word, a number, some quoted text or an operator in C++ code. It borrows the text.
struct Token {
    std::string_view text;
    int line = 1;
    int file = 0;
    bool startsLine = false; // A line that ends in a backslash goes on in the next.

    bool isWord() const;
    bool operator==(std::string_view other) const { return text == other; }
};
using TokenSpan = std::span<const Token>;

struct Tokens {
    std::vector<Token> code;
    std::vector<Token> comments; // Each is the text from a "//" to the end of its line.
};

Tokens tokenise(std::string_view text, int file = 0);

// Returns an empty text for a place that is out of range, which saves a check at each look to the side.
std::string_view textAt(TokenSpan tokens, std::size_t place);

// Returns the place of the bracket that closes the one at `open`, or the number of tokens if there is none.
std::size_t closingOf(TokenSpan tokens, std::size_t open);
TokenSpan withinBrackets(TokenSpan tokens, std::size_t open);

// Commas within brackets do not count. With `inTypes`, nor do those within < and >.
std::vector<TokenSpan> splitAtCommas(TokenSpan tokens, bool inTypes = false);

// Returns the tokens from the last semicolon or brace before a place, up to the next one.
TokenSpan statementAround(TokenSpan tokens, std::size_t place);

// Tells whether these texts stand one after another somewhere.
bool hasSequence(TokenSpan tokens, std::initializer_list<std::string_view> texts);

std::string joined(TokenSpan tokens);

} // namespace kernelcam
