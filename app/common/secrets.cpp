#include "common/secrets.h"

#include "base/text.h"

#include <algorithm>
#include <array>

namespace kernelcam {
namespace {

constexpr auto npos = std::string::npos;

// People leave '@', '/' and spaces in passwords unescaped, so a login runs to the last '@' before
// the next URL. But an '@' is the path's own if no colon comes before the path, and belongs to
// later words if that colon was only a port's.
void removeLogins(std::string& text)
{
    for (std::size_t mark = text.find("://"); mark != npos; mark = text.find("://", mark + 1)) {
        const std::size_t start = mark + 3;
        std::string_view rest = std::string_view(text).substr(start, text.find("://", start) - start);
        const std::string_view host = rest.substr(0, rest.find_first_of("/ "));
        const std::size_t separator = host.find_last_of(":@");
        if (separator == npos)
            continue;
        const bool mayHavePort =
            host.find(':') == separator || host.starts_with('[') || host.find('@') != npos;
        if (mayHavePort && host.find_first_not_of("0123456789',", separator + 1) == npos)
            rest = rest.substr(0, rest.find(' '));
        if (const std::size_t at = rest.rfind('@'); at != npos)
            text.erase(start, at + 1);
    }
}

bool namesASecret(std::string_view before)
{
    constexpr std::array<std::string_view, 14> endings{"password", "passwd", "passphrase", "pass",  "pwd",
                                                       "pws",      "pw",     "pas",        "token", "secret",
                                                       "key",      "auth",   "signature",  "sig"};
    const std::string name =
        lowerCase(before.substr(before.size() - std::min<std::size_t>(before.size(), 12)));
    return std::ranges::any_of(endings, [&](std::string_view ending) { return name.ends_with(ending); });
}

void maskValues(std::string& text, std::size_t from)
{
    for (std::size_t equals = text.find('=', from); equals != npos; equals = text.find('=', equals + 1)) {
        if (!namesASecret(trimmed(std::string_view(text).substr(0, equals))))
            continue;
        const std::size_t start = std::min(text.find_first_not_of(' ', equals + 1), text.size());
        const bool quoted = text[start] == '"' || text[start] == '\'';
        std::size_t end = quoted ? text.find(text[start], start + 1) : text.find_first_of("& ", start);
        // The value is already masked, and is followed by punctuation.
        if (text.compare(start, 3, "***") == 0)
            continue;
        end = end == npos ? text.size() : end + (quoted ? 1 : 0);
        text.replace(start, end - start, "***");
    }
}

} // namespace

std::string withoutSecrets(std::string_view text)
{
    std::string safe(text);
    removeLogins(safe);
    maskValues(safe, std::min(safe.find("://"), safe.find("gst:")));
    return safe;
}

void hideSecretsIn(std::span<char> text)
{
    std::string safe = withoutSecrets({text.data(), text.size()});
    safe.resize(text.size());
    std::ranges::copy(safe, text.begin());
}

} // namespace kernelcam
