#include "core/filter.h"

#include "base/lists.h"

namespace kernelcam {

PixelFormat formatAs(const Operand& operand, PixelFormat made)
{
    const InputForm form = operand.input != nullptr ? operand.input->form : InputForm::AsItIs;
    if (form == InputForm::AsItIs || made == PixelFormat::Vectors || made == PixelFormat::Table)
        return made;
    return form == InputForm::Colour ? PixelFormat::Bgr : PixelFormat::Grey;
}

std::vector<const Param*> paramsOf(const std::vector<PassInfo>& passes)
{
    std::vector<const Param*> params;
    for (const PassInfo& pass : passes) {
        for (const Operand& operand : pass.reads) {
            if (operand.input != nullptr)
                addMissing(params, {operand.input});
        }
        addMissing(params, pass.params);
    }
    return params;
}

std::vector<const View*> viewsOf(const std::vector<PassInfo>& passes)
{
    std::vector<const View*> views;
    for (const PassInfo& pass : passes)
        addMissing(views, pass.views);
    return views;
}

std::vector<const Param*> Filter::declaredParams(const Settings& settings) const
{
    return code != nullptr ? code->declaredBy(settings.text(*code->text)) : std::vector<const Param*>();
}

const Param* Filter::mainInput() const
{
    return params.front()->type == ParamType::Input ? params.front() : nullptr;
}

bool Filter::learns() const
{
    return std::ranges::count(passes, Memory::Model, &PassInfo::memory) > 0;
}

const View* Filter::table() const
{
    const auto found = std::ranges::find_if(views, &View::isTable);
    return found == views.end() ? nullptr : *found;
}

const PassInfo& Filter::passThatMakes(const View& view) const
{
    return *std::ranges::find_if(passes, [&](const PassInfo& pass) { return contains(pass.views, &view); });
}

} // namespace kernelcam
