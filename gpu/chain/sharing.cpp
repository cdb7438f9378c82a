#include "chain/sharing.h"

#include "chain/dependencies.h"
#include "core/pictures.h"
#include "user_code/gallery.h"

namespace kernelcam {
namespace {

bool namesFile(const Step& step, const Param& param)
{
    if (param.type == ParamType::Picture)
        return namesPictureFile(step.settings.text(param));
    return (param.type == ParamType::CodeFile || param.type == ParamType::File) &&
           !step.settings.text(param).empty() && !step.settings.text(param).starts_with(galleryPrefix);
}

} // namespace

std::vector<std::string> filesNamedBy(const Chain& chain)
{
    std::vector<std::string> files;
    for (const auto& [key, step, param] : chain.controls()) {
        if (step != nullptr && namesFile(*step, *param))
            files.push_back(step->settings.text(*param));
    }
    return files;
}

Chain withFilesRenamed(const Chain& chain, const FileRenamer& rename)
{
    std::vector<Step> steps = chain.steps();
    for (Step& step : steps) {
        for (const Param* param : step.filter->params) {
            if (namesFile(step, *param))
                step.settings.set(*param, rename(step, *param, step.settings.text(*param)));
        }
    }
    return steps == chain.steps() ? chain : Chain(std::move(steps), chain.options());
}

Chain chainToShare(const Chain& chain, const Views& views, const FileRenamer& namePicture)
{
    std::vector<std::string> used;
    for (const StepPass& made : passesBehind(chain, views))
        used.push_back(made.step->name);
    Edit omissions;
    for (const Step& step : chain.steps()) {
        if (step.filter->code != nullptr && !contains(used, step.name))
            omissions.settings.push_back({step.keyOf(*step.filter->code->text), std::string(omittedKernel)});
    }
    return withFilesRenamed(omissions.isEmpty() ? chain : withEdit(chain, omissions),
                            [&](const Step& step, const Param& param, const std::string& path) {
                                const bool isKept =
                                    param.type == ParamType::Picture && contains(used, step.name);
                                return isKept ? namePicture(step, param, path) : "";
                            });
}

} // namespace kernelcam
