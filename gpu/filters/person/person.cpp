#include "filters/person/person.h"

#include "base/file_reading.h"
#include "base/system.h"
#include "base/text.h"
#include "core/filter.h"
#include "filters/person/model_file.h"
#include "filters/person/network.h"

#include <fmt/format.h>

namespace kernelcam {

std::string personLayerDetail(const Settings& settings)
{
    return fmt::format(" {}", settings.whole(personLayer));
}

std::filesystem::path cachedPersonModel()
{
    return userCacheFolder() / "kernelcam" / personModelAddress.substr(personModelAddress.rfind('/') + 1);
}

std::shared_ptr<const Network> loadPersonModel(const std::string& file)
{
    const std::filesystem::path path = file.empty() ? cachedPersonModel() : std::filesystem::path(file);
    if (std::error_code ignored; file.empty() && !std::filesystem::exists(path, ignored))
        throw Error(fmt::format("{}, which the window offers to download. Or save {} as {}, or name your "
                                "copy in the step's `model`.",
                                missingModelWords, personModelAddress, inQuotes(path.string())));
    return std::make_shared<Network>(readNetwork(readFile(path, maxModelBytes), inQuotes(path.string())));
}

Filter personFilter()
{
    return {
        .name = "person",
        .title = "Person",
        .group = "Looks",
        .help = "Tells people from their background, with a small neural network.",
        .passes = {{
            .title = "Person",
            .reads = {&personInput},
            .params = {&personSteadiness, &personLayer, &personModel},
            .views = {&personView, &personRawView, &personLayerView},
            .memory = Memory::LastFrame,
            .makeCpuPass = makeCpuPerson,
            .makeCudaPass = KERNELCAM_CUDA_PASS(makeCudaPerson),
        }},
        .essentials = {&personSteadiness, &personLayer},
    };
}

} // namespace kernelcam
