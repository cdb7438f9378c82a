#pragma once

#include <string_view>
#include <vector>

namespace kernelcam {

// A token is a word, or one mark of punctuation, in C++ code. It borrows the text.
struct Token {
    std::string_view text;
    int line;
};

struct Tokens {
    std::vector<Token> code;     // Quoted text is left out.
    std::vector<Token> comments; // Each is the text from a "//" to the end of its line.
};

Tokens tokenise(std::string_view text);

} // namespace kernelcam
