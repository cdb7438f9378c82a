#include "common/json.h"

#include "base/error.h"

namespace kernelcam {

Json parseJson(std::string_view text)
{
    // Copying a value recurses, so a file full of brackets could otherwise overflow the stack.
    return Json::parse(text, [](int depth, Json::parse_event_t /*event*/, Json& /*value*/) {
        if (depth > 16)
            throw Error("It is nested too deeply.");
        return true;
    });
}

std::string jsonText(const Json& json)
{
    return json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

std::string jsonLine(const Json& json)
{
    return json.dump(-1, ' ', false, Json::error_handler_t::replace) + "\n";
}

} // namespace kernelcam
