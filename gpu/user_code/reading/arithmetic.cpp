#include "user_code/reading/arithmetic.h"
#include "base/lists.h"
#include "base/text.h"

#include <array>
#include <charconv>
#include <cmath>

namespace kernelcam {
namespace {

class Evaluator {
public:
    explicit Evaluator(TokenSpan tokens) : tokens_(tokens) {}

    std::optional<double> result()
    {
        const Number number = binary(0);
        return !hasFailed_ && place_ == tokens_.size() && std::isfinite(number.value)
                   ? std::optional(number.value)
                   : std::nullopt;
    }

private:
    struct Number {
        double value = 0;
        bool isWhole = true; // Whole numbers drop the remainder when they are divided.
    };

    std::string_view take() { return textAt(tokens_, place_++); }

    Number fail()
    {
        hasFailed_ = true;
        return {};
    }

    Number literal(std::string_view text)
    {
        if (text == "true" || text == "false")
            return {text == "true" ? 1.0 : 0.0};
        if (long long whole = 0;
            lowerCase(text).starts_with("0x") &&
            std::from_chars(text.data() + 2, text.data() + text.size(), whole, 16).ec == std::errc())
            return {static_cast<double>(whole)};
        const std::optional<double> value = parseNumber(text.substr(0, text.find_last_not_of("fFuUlL") + 1));
        return value ? Number{*value, text.find_first_of(".eE") == std::string_view::npos} : fail();
    }

    Number unary()
    {
        constexpr int deepest = 200;
        if (hasFailed_ || ++depth_ > deepest)
            return fail();
        const std::string_view first = take();
        const std::string_view type = textAt(tokens_, place_);
        Number number;
        if (first == "-" || first == "+" || first == "!") {
            number = unary();
            number.value = first == "-"   ? -number.value
                           : first == "+" ? number.value
                                          : static_cast<double>(number.value == 0);
        } else if (first == "(" && (type == "float" || type == "double" || type == "int")) {
            place_ += 2;
            number = unary();
            number = {type == "int" ? std::trunc(number.value) : number.value, type == "int"};
        } else if (first == "(") {
            number = binary(0);
            hasFailed_ = take() != ")" || hasFailed_;
        } else {
            number = literal(first);
        }
        --depth_;
        return number;
    }

    std::string nextOperator() const
    {
        const std::string first(textAt(tokens_, place_));
        return (first == "<" || first == ">") && textAt(tokens_, place_ + 1) == first ? first + first : first;
    }

    static Number apply(std::string_view name, Number left, Number right)
    {
        const double a = left.value;
        const double b = right.value;
        const bool isWhole = left.isWhole && right.isWhole;
        const std::array<std::pair<std::string_view, double>, 7> results{
            {{"+", a + b},
             {"-", a - b},
             {"*", a * b},
             {"/", isWhole ? std::trunc(a / b) : a / b},
             {"%", std::fmod(a, b)},
             {"<<", a * std::exp2(b)},
             {">>", std::floor(a / std::exp2(b))}}};
        for (const auto& [sign, result] : results) {
            if (sign == name)
                return {result, isWhole};
        }
        const bool holds = name == "&&"   ? a != 0 && b != 0
                           : name == "||" ? a != 0 || b != 0
                           : name == "!="
                               ? a != b
                               : (name.starts_with('<') && a < b) || (name.starts_with('>') && a > b) ||
                                     (name.ends_with('=') && a == b);
        return {holds ? 1.0 : 0.0};
    }

    Number binary(std::size_t level)
    {
        static const std::vector<std::vector<std::string_view>> levels{
            {"||"}, {"&&"}, {"==", "!="}, {"<", ">", "<=", ">="}, {"<<", ">>"}, {"+", "-"}, {"*", "/", "%"}};
        if (level == levels.size())
            return unary();
        Number left = binary(level + 1);
        for (std::string name; !hasFailed_ && contains(levels[level], name = nextOperator());) {
            place_ += name == "<<" || name == ">>" ? 2 : 1;
            left = apply(name, left, binary(level + 1));
        }
        return left;
    }

    TokenSpan tokens_;
    std::size_t place_ = 0;
    int depth_ = 0;
    bool hasFailed_ = false;
};

} // namespace

std::optional<double> evaluate(TokenSpan expression)
{
    return Evaluator(expression).result();
}

} // namespace kernelcam
