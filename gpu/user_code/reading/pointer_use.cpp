#include "user_code/reading/pointer_use.h"
#include "base/lists.h"

namespace kernelcam {
namespace {

std::size_t afterSubscripts(TokenSpan tokens, std::size_t place)
{
    for (;;) {
        const std::string_view text = textAt(tokens, place);
        if (text == "[" || text == "(")
            place = closingOf(tokens, place) + 1;
        else if (text == "." || text == "->")
            place += 2;
        else
            return place;
    }
}

// Returns the place after all that an assignment could be made to, as in `p[i].x`, `*(p + i)` or
// `((int*)p)[i]`.
std::size_t afterTarget(TokenSpan statement, std::size_t place)
{
    if (const std::size_t end = afterSubscripts(statement, place + 1);
        end > place + 1 && textAt(statement, place + 2) != "data")
        return end;
    std::size_t end = place + 1;
    for (std::size_t open = place; open-- > 0;) {
        const std::size_t close = statement[open] == "(" ? closingOf(statement, open) : 0;
        if (close < place)
            continue;
        if (open > 0 && statement[open - 1].isWord())
            break;
        end = afterSubscripts(statement, close + 1);
    }
    return end;
}

// Returns the name of the pointer that a statement such as `float* row = p + y * width` declares, if it is
// one.
std::string_view copyMadeIn(TokenSpan statement, std::size_t place)
{
    const auto equals =
        static_cast<std::size_t>(std::ranges::find(statement, "=", &Token::text) - statement.begin());
    if (equals > place || equals < 2 || !statement[equals - 1].isWord())
        return {};
    const TokenSpan type = statement.first(equals - 1);
    const bool isReference = contains(type, "&");
    const bool isAddress = textAt(statement, place + 1) != "[" || textAt(statement, place - 1) == "&";
    return type[0].isWord() && !contains(type, "(") &&
                   (isReference || ((contains(type, "*") || contains(type, "auto")) && isAddress))
               ? statement[equals - 1].text
               : "";
}

std::string_view atomicAround(TokenSpan statement, std::size_t place)
{
    for (std::size_t call = 0; call < place; ++call) {
        if (!statement[call].text.starts_with("atomic"))
            continue;
        const std::vector<TokenSpan> arguments = splitAtCommas(withinBrackets(statement, call + 1));
        const auto inFirst = arguments.empty()
                                 ? TokenSpan()
                                 : arguments[0].first(std::min(arguments[0].size(), place - call - 2));
        if (!arguments.empty() && place < call + 2 + arguments[0].size() && !contains(inFirst, "[") &&
            !contains(inFirst, "+"))
            return statement[call].text;
    }
    return {};
}

void noteUse(Parameter& pointer, TokenSpan statement, std::size_t place)
{
    constexpr auto changes =
        std::to_array<std::string_view>({"+=", "-=", "*=", "/=", "|=", "&=", "^=", "++", "--"});
    const std::size_t end = afterTarget(statement, place);
    const bool isDereferenced = end > place + 1 || textAt(statement, place - 1) == "*";
    const std::string_view next = isDereferenced ? textAt(statement, end) : "";
    const std::string_view atomic = atomicAround(statement, place);
    const std::string_view member = textAt(statement, place + 2);
    if (member == "cols" || member == "rows" || member == "step")
        return;
    pointer.isRead = pointer.isRead || (next != "=" && atomic.empty());
    if (next != "=" && !contains(changes, next) && atomic.empty())
        return;
    const TokenSpan index =
        textAt(statement, place + 1) == "[" ? withinBrackets(statement, place + 1) : TokenSpan();
    pointer.isWritten = true;
    pointer.writtenAtLine = statement[place].file == 0 ? statement[place].line : 0;
    pointer.isAccumulated = pointer.isAccumulated || !atomic.empty() || joined(index) == "0";
    pointer.takesMinimum = pointer.takesMinimum || atomic.starts_with("atomicMin");
    pointer.isWrittenPerBlock =
        pointer.isWrittenPerBlock || (contains(index, "blockIdx") && !contains(index, "threadIdx") &&
                                      std::ranges::all_of(index, [](const Token& token) {
                                          return !token.isWord() || token == "blockIdx" ||
                                                 token == "gridDim" || token == "x" || token == "y";
                                      }));
}

} // namespace

void findUseOf(Parameter& pointer, TokenSpan body)
{
    std::vector<std::string_view> names{pointer.name.text};
    for (std::size_t place = 0; place < body.size(); ++place) {
        if (!contains(names, body[place].text) || textAt(body, place - 1) == ".")
            continue;
        const TokenSpan statement = statementAround(body, place);
        const auto within = static_cast<std::size_t>(&body[place] - statement.data());
        if (const std::string_view copy = copyMadeIn(statement, within); !copy.empty())
            names.push_back(copy);
        else
            noteUse(pointer, statement, within);
    }
    pointer.isWritten = pointer.isWritten && (!pointer.isConst || pointer.form == Argument::Form::PtrStep);
}

} // namespace kernelcam
