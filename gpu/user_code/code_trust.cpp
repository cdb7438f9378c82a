#include "user_code/code_trust.h"
#include "filters/code/code.h"
#include "user_code/gallery.h"

#include <algorithm>

namespace kernelcam {

std::optional<AllowedProgram> AllowedProgram::admit(const std::string& text, const CodeTrust* trust)
{
    const bool isOurs = text == starterKernel || text == omittedKernel ||
                        std::ranges::count(galleryKernels(), text, &Example::text) > 0;
    return isOurs || (trust != nullptr && trust->allows(text)) ? std::optional(AllowedProgram(text))
                                                               : std::nullopt;
}

} // namespace kernelcam
