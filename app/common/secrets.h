#pragma once

#include <span>
#include <string>
#include <string_view>

namespace kernelcam {

// Removes logins from any URLs in the text, and masks values named like passwords or tokens.
std::string withoutSecrets(std::string_view text);

// Does the same in place. The result is padded with zeros, or cut to fit.
void hideSecretsIn(std::span<char> text);

} // namespace kernelcam
