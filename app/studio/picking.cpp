#include "studio/picking.h"

#include "chain/dependencies.h"
#include "source/filter_once.h"
#include "source/picture_files.h"
#include <numeric>

#include <cmath>
#include <fmt/format.h>

namespace kernelcam {
namespace {

// A large box is sampled on a grid.
std::vector<Colour> coloursIn(const Image& image, const Pick& pick)
{
    const auto [width, height] = image.layout.size();
    const auto pixel = [](double share, int side, int beyond) {
        return std::clamp(static_cast<int>(share * side) + beyond, 0, side - 1);
    };
    const Point first{pixel(pick.box.first.x, width, -pick.margin),
                      pixel(pick.box.first.y, height, -pick.margin)};
    const Point last{pixel(pick.box.last.x, width, pick.margin), pixel(pick.box.last.y, height, pick.margin)};
    std::vector<Colour> colours;
    for (int y = first.y; y <= last.y; y += 1 + (last.y - first.y) / 100) {
        for (int x = first.x; x <= last.x; x += 1 + (last.x - first.x) / 100) {
            const std::uint8_t grey = image.planes[0].row(y)[x];
            colours.push_back(image.layout.format == PixelFormat::Bgr ? image.planes[0].rowOf<Colour>(y)[x]
                                                                      : Colour{grey, grey, grey});
        }
    }
    return colours;
}

// Returns the area of the largest row whose box holds the middle of the pick, or 0 if there is none.
double areaAt(const Pick& pick, const Table& table, Size size)
{
    double area = 0;
    for (std::size_t row = 0; row < table.rowCount(); ++row) {
        const auto cell = [&](const TableColumn& column) { return table.at(row, column); };
        const double x = std::midpoint(pick.box.first.x, pick.box.last.x) * size.width - cell(leftColumn);
        const double y = std::midpoint(pick.box.first.y, pick.box.last.y) * size.height - cell(topColumn);
        if (x >= 0 && y >= 0 && x <= cell(widthColumn) && y <= cell(heightColumn))
            area = std::max(area, table.pixelAreaAt(row));
    }
    return area;
}

} // namespace

std::vector<Edit::Setting> settingsFor(const Pick& pick, const Chain& chain, const Result& shown)
{
    const Step* picker = chain.findStep(pick.step);
    const Image* input = picker != nullptr ? shown.output.find(picker->mainInput()) : nullptr;
    if (input == nullptr || picker->filter->pickColours == nullptr)
        return {};
    std::vector<Edit::Setting> settings;
    for (const auto& [param, value] :
         picker->filter->pickColours(picker->settings, coloursIn(*input, pick), pick.adds))
        settings.push_back({picker->keyOf(*param), formatValue(value)});

    // The object is measured by running the frame once more, with the new colours and no limit on the area.
    const Chain picked = withEdit(chain, {.settings = settings});
    for (const std::string& table : tablesBehind(chain, chain.existing(shown.visible))) {
        const Step& step = *chain.view(table).step;
        const auto limit = std::ranges::find_if(step.filter->params, &Param::limitsArea);
        if (limit == step.filter->params.end() || memoryBehind(chain, {table}) != Memory::None ||
            std::ranges::count(passesBehind(chain, {table}), picker, &StepPass::step) == 0)
            continue;
        const std::string key = step.keyOf(**limit);
        const Output trial = filterOnce(
            shown.frame.image, withSetting(picked, key, formatValue(defaultValue(**limit))), {table});
        if (const double area = areaAt(pick, *trial.tableOf(step.name), input->layout.size()); area > 0) {
            const Interval old = step.settings.range(**limit);
            const double least = std::ceil(area / 3);
            settings.push_back({key, formatRange({pick.adds ? std::min(old.low, least) : least,
                                                  old.high < area ? (*limit)->max : old.high})});
        }
    }
    return settings;
}

std::string cutOutReference(const Step& step, const Rectangle& box, const Result& shown)
{
    const Image* atHand = shown.output.find(step.mainInput());
    const Image input =
        atHand != nullptr
            ? *atHand
            : filterOnce(shown.frame.image, shown.chain, {step.mainInput()}).views.front().image;
    const auto pixel = [&](Corner corner) {
        return Point{static_cast<int>(std::lround(corner.x * input.layout.width)),
                     static_cast<int>(std::lround(corner.y * input.layout.height))};
    };
    const Point first = pixel(box.first);
    const Size size{pixel(box.last).x - first.x, pixel(box.last).y - first.y};
    constexpr int leastSide = 64;
    if (std::min(size.width, size.height) < leastSide)
        throw Error(fmt::format("That box is too small to be recognised. Bring the thing nearer, so that it "
                                "is at least {} pixels each way.",
                                leastSide));
    return saveReference(input, {first.x, first.y, size}).string();
}

} // namespace kernelcam
