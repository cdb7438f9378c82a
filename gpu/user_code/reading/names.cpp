#include "user_code/reading/names.h"
#include "base/lists.h"
#include "base/text.h"

#include <cctype>

namespace kernelcam {
namespace {

std::vector<std::string> wordsOfName(std::string_view name)
{
    const auto isUpper = [&](std::size_t at) {
        return at < name.size() && name[at] >= 'A' && name[at] <= 'Z';
    };
    const auto isLower = [&](std::size_t at) {
        return at < name.size() && name[at] >= 'a' && name[at] <= 'z';
    };
    std::vector<std::string> words(1);
    for (std::size_t at = 0; at < name.size(); ++at) {
        const bool isLetter = isUpper(at) || isLower(at);
        if (!isLetter || (isUpper(at) && (isLower(at - 1) || (isUpper(at - 1) && isLower(at + 1)))))
            words.emplace_back();
        if (isLetter)
            words.back() += lowerCase(name.substr(at, 1));
    }
    std::erase(words, "");
    return words;
}

struct UsualRange {
    std::string_view words;
    SliderRange real;
    SliderRange whole;
    bool isLevel = false; // The real range is for levels up to 255.
};

// The first row that has one of a name's words is taken.
constexpr auto usualRanges = std::to_array<UsualRange>({
    {"bins bin nbins numbins", {1, 256, 256}, {1, 256, 256}},
    {"iter* *iter *iters *iterations dwell", {1, 1000, 100}, {1, 1000, 100}},
    {"sigmar sigmacolor range color colour intensity", {1, 255, 30}, {1, 255, 30}, true},
    {"sigma* std*", {0.1, 10, 2}, {1, 10, 2}},
    {"radius rad r half*", {0, 10, 2}, {0, 10, 2}},
    {"low* min* lb lo", {0, 255, 50}, {0, 255, 50}, true},
    {"high* upper ub hi", {0, 255, 150}, {0, 255, 150}, true},
    {"max*", {0, 255, 255}, {0, 255, 255}, true},
    {"thr* *threshold cutoff level limit th", {0, 255, 128}, {0, 255, 128}, true},
    {"red green blue", {0, 4, 1.5}, {0, 255, 200}},
    {"gamma", {0.1, 5, 2.2}, {1, 5, 2}},
    {"angle theta deg* rotation", {-180, 180, 30}, {-180, 180, 30}},
    {"factor gain contrast scale* zoom mult* saturation exposure", {0, 4, 1.5}, {0, 8, 2}},
    {"bright* offset beta bias delta value val add* shift* inc* dx dy tx ty",
     {-255, 255, 40},
     {-255, 255, 40},
     true},
    {"alpha amount strength weight mix blend* opacity ratio", {0, 2, 0.5}, {0, 100, 50}},
    {"levels", {2, 16, 4}, {2, 16, 4}},
    {"block* cell* tile* pixel* mosaic chunk*", {1, 64, 8}, {1, 64, 8}},
    {"*size k *width *dim win* kernel* mask* filter*", {1, 15, 5}, {1, 15, 5}},
});

} // namespace

Name::Name(std::string_view name) : words_(wordsOfName(name))
{
    // These say where a thing is or that it is a number, and not what it is.
    constexpr auto prefixes = std::to_array<std::string_view>(
        {"d",  "dev", "device", "gpu", "cuda", "g",     "p",  "ptr", "num",     "number", "n",
         "nb", "nr",  "of",     "i",   "img",  "image", "im", "pic", "picture", "the"});
    for (auto word = words_.begin(); word != words_.end() && words_.size() > 1;)
        word = contains(prefixes, *word) && (*word != "g" || word + 1 != words_.end()) ? words_.erase(word)
                                                                                       : word + 1;
}

bool Name::has(std::string_view choices) const
{
    return std::ranges::any_of(split(choices, ' '), [this](std::string_view choice) {
        return std::ranges::any_of(words_, [choice](const std::string& word) {
            return choice.ends_with('*')     ? word.starts_with(choice.substr(0, choice.size() - 1))
                   : choice.starts_with('*') ? word.ends_with(choice.substr(1))
                                             : word == choice;
        });
    });
}

std::optional<int> Name::colour() const
{
    return has("r red") ? 0 : has("b blue") ? 2 : has("g green") ? std::optional(1) : std::nullopt;
}

bool Name::isAboutWindow() const
{
    return has("kernel* kern mask* filter* win* blur* box* block* tile* patch* radius conv* cell* ksize "
               "gauss* neigh* stencil se struct* template halo pad* anchor*") ||
           (words_.size() > 1 && has("k f m"));
}

Argument::Meaning meaningOfNumber(const Name& name, Element element)
{
    using Meaning = Argument::Meaning;
    if (element.components > 1)
        return !isReal(element.scalar) && name.has("*size *dim* res* shape extent") ? Meaning::Sides
                                                                                    : Meaning::Number;
    if (name.has("mouse* cursor*") && name.has("x y mousex mousey"))
        return name.has("x mousex") ? Meaning::MouseX : Meaning::MouseY;
    if (name.has("time seconds elapsed") || (name.isOnly("t") && isReal(element.scalar)))
        return Meaning::Time;
    if (name.isOnly("frame tick ticks") || (name.has("frame") && name.has("count index idx id no")))
        return Meaning::Frame;
    if (name.isAboutWindow() || name.has("chunk*") || (name.has("per") && name.has("thread*")))
        return Meaning::Slider;
    const bool isWhole = !isReal(element.scalar);
    if (isWhole && name.has("*pitch *stride *step linesize lda ldb"))
        return Meaning::Pitch;
    if (isWhole &&
        (name.has(
             "*channels *channel chan chans ch nch nc cn comp components bpp depth bands spectrum colors") ||
         name.isOnly("c") || (name.has("bytes") && name.has("pixel"))))
        return Meaning::Channels;
    const bool isSize = name.has("size dim* res* len* pixels");
    if (name.has("*width *cols *columns wid w iw imgw col column nx xsize sizex dimx xdim resx xres") ||
        (isSize && name.has("x")))
        return Meaning::Width;
    if (name.has("*height *heigth *hight *rows hei h ih imgh row lines ny ysize sizey dimy ydim resy yres") ||
        (isSize && name.has("y")))
        return Meaning::Height;
    if (isWhole && name.has("*bytes"))
        return Meaning::Bytes;
    if (isWhole &&
        (name.has("*size sz count len length total* *pixels numel *elements elems npix pix dim side") ||
         name.isOnly("n num")) &&
        !name.has("bin bins hist* iter*"))
        return Meaning::Pixels;
    return Meaning::Slider;
}

SliderRange usualRangeOf(const Name& name, bool isWhole, double white)
{
    // These bound the plane that a fractal is drawn on.
    if (!isWhole && name.has("x y re real im imag xmin xmax ymin ymax minx maxx miny maxy") &&
        name.has("min* *min max* *max")) {
        const bool isAcross = name.has("x re real xmin xmax minx maxx");
        return {-3, 3, name.has("min* *min") ? (isAcross ? -2.2 : -1.2) : 1.2};
    }
    if (!isWhole && name.has("sigma") && name.has("r"))
        return {white / 255, white, 30 * white / 255};
    for (const UsualRange& row : usualRanges) {
        if (!name.has(row.words))
            continue;
        const double unit = row.isLevel ? white / 255 : 1;
        return isWhole ? row.whole
                       : SliderRange{row.real.min * unit, row.real.max * unit, row.real.initial * unit};
    }
    return isWhole ? SliderRange{0, 255, 3} : SliderRange{0, 4, 0.5};
}

} // namespace kernelcam
