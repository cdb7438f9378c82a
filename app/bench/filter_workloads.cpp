#include "bench/filter_workloads.h"

#include "base/text.h"
#include "bench/filter_peers.h"
#include "chain/edit.h"
#include "common/mat.h"
#include "filters/registry.h"

#include <fmt/format.h>

namespace kernelcam {
namespace {

// A filter that is meant for a mask or for blobs would have nothing to do on a picture.
std::string inputFor(const Filter& filter, bool isColour)
{
    return filter.name == "zones"   ? "found"
           : filter.name == "blobs" ? "threshold"
           : filter.name == "lines" ? "canny"
           : isColour               ? "source"
                                    : "grey";
}

Workload workloadFor(const Filter& filter, const Example& trial, bool isColour)
{
    const std::string input = inputFor(filter, isColour);
    Edit edit{{{"found", "blobs", "threshold"}, {"step", std::string(filter.name), input}},
              {{"engine.fuse", "false"}}};
    for (const Param* param : filter.params) {
        const std::string key = Step{"step", &filter}.keyOf(*param);
        if (param->type == ParamType::Picture)
            edit.settings.push_back({key, "scene:match"});
        else if (param->type == ParamType::CodeFile)
            edit.settings.push_back({key, "gallery:invert"});
        else if (param->type == ParamType::Zones)
            edit.settings.push_back({key, "0,0 0.5,0 0.5,1 0,1; 0.7,0 0.7,1"});
        else if (param->type == ParamType::Input && param != filter.mainInput() &&
                 param->form == InputForm::AsItIs)
            edit.settings.push_back({key, input});
    }
    for (const std::string_view line : split(trial.text, '\n')) {
        if (!line.empty())
            edit.settings.push_back(parseSetting(fmt::format("step.{}", line)));
    }
    const Chain chain = withEdit({}, edit);
    const Step& step = chain.step("step");
    const FilterPeer peer = peerOf(chain, step);
    Workload workload{
        .name = fmt::format("filters/{}/{}/{}", filter.name, trial.title, isColour ? "colour" : "grey"),
        .title = filter.title,
        .chain = chain,
        .views = {filter.table() != nullptr ? step.nameOf(*filter.table()) : step.name},
        .scene = filter.name == "match" ? "scene:match" : "scene:demo",
        .makePeer = {},
        .peerIsOracle = peer.run && peer.givesTheView,
        .tolerance = 0.5,
        .keepsAModel = filter.learns(),
        .timedStep = step.name};
    if (peer.run) {
        workload.makePeer = [peer]() -> Peer {
            return [run = peer.run, out = cv::Mat()](const ImageView& picture) mutable {
                run(asMat(picture), out);
                return out;
            };
        };
    }
    return workload;
}

} // namespace

std::vector<Workload> filterWorkloads()
{
    std::vector<Workload> workloads;
    for (const Filter& filter : allFilters()) {
        if (filter.readsFrame())
            continue;
        std::vector<Example> trials{{"default", ""}};
        trials.insert(trials.end(), filter.costliest.begin(), filter.costliest.end());
        const InputForm form =
            filter.mainInput() != nullptr && filter.mainInput()->table == nullptr && filter.name != "grey"
                ? filter.mainInput()->form
                : InputForm::Colour;
        for (const Example& trial : trials) {
            if (form != InputForm::Colour)
                workloads.push_back(workloadFor(filter, trial, false));
            if (form == InputForm::Colour || form == InputForm::AsItIs)
                workloads.push_back(workloadFor(filter, trial, true));
        }
    }
    return workloads;
}

} // namespace kernelcam
