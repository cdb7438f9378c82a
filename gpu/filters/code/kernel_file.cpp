#include "filters/code/kernel_file.h"

#include "base/lists.h"
#include "base/text.h"
#include "filters/code/gallery.h"
#include "filters/code/tokens.h"
#include "worker/protocol.h"

#include <cmath>
#include <fmt/format.h>
#include <map>
#include <mutex>
#include <utility>

namespace kernelcam {
namespace {

using Words = std::vector<std::string_view>;

struct SliderLine {
    std::string name;
    double min;
    double max;
    double initial;
    int line = 1;
};

struct Argument {
    Words type; // This leaves out `const` and similar words.
    std::string_view name;
    int line;
};

// Settings know a parameter by its address, so equal declarations must give the very same one.
const Param* declare(const SliderLine& slider, bool isWhole, bool isBlockSide = false)
{
    struct Declared {
        std::string key;
        std::string label;
        Param param{};
    };
    static std::mutex mutex;
    // These are never freed, because other threads may use them as the process ends.
    static auto& all = *new std::map<std::string, Declared>;
    const std::scoped_lock lock(mutex);
    auto [entry, isNew] = all.try_emplace(
        fmt::format("{} {} {} {} {}", slider.name, slider.min, slider.max, slider.initial, isWhole));
    Declared& declared = entry->second;
    if (isNew) {
        declared.key = "code." + lowerCase(slider.name);
        declared.label = !isBlockSide               ? slider.name
                         : slider.name == "block_x" ? "Block width"
                                                    : "Block height";
        declared.param = {
            .key = declared.key,
            .label = declared.label,
            .help =
                isBlockSide
                    ? "The length of one side of each block of threads. A block can have up to 1024 threads."
                    : "An argument of the kernel.",
            .initial = slider.initial,
            .min = slider.min,
            .max = slider.max,
            .decimals =
                isWhole
                    ? 0
                    : std::clamp(2 - static_cast<int>(std::floor(std::log10(slider.max - slider.min))), 1, 7),
            .scale = isBlockSide ? NumberScale::Logarithmic : NumberScale::Linear};
    }
    return &declared.param;
}

Words wordsIn(std::string_view text)
{
    Words words;
    for (const std::string_view part : split(text, ' '))
        std::ranges::remove_copy(split(part, '\t'), std::back_inserter(words), "");
    return words;
}

bool isWhole(double number)
{
    return number == std::floor(number);
}

std::optional<PixelFormat> pictureIn(const Argument& argument)
{
    if (argument.type == Words{"uchar3", "*"})
        return PixelFormat::Bgr;
    const std::array grey{Words{"unsigned", "char", "*"}, Words{"uchar", "*"}, Words{"uint8_t", "*"}};
    return contains(grey, argument.type) ? std::optional(PixelFormat::Grey) : std::nullopt;
}

bool isInteger(const Argument& argument)
{
    return contains(std::array{Words{"int"}, Words{"unsigned"}, Words{"unsigned", "int"}}, argument.type);
}

class KernelParser {
public:
    explicit KernelParser(std::string_view text) : tokens_(tokenise(text)) {}

    KernelFile parse()
    {
        for (const Token& comment : tokens_.comments)
            readComment(comment);
        file_.blockWidth = declare({"block_x", 1, mostThreadsInABlock, block_[0]}, true, true);
        file_.blockHeight = declare({"block_y", 1, mostThreadsInABlock, block_[1]}, true, true);
        readFeatures();
        if (const std::optional<std::vector<Argument>> arguments = readFunction())
            readArguments(*arguments);
        return std::move(file_);
    }

private:
    void complain(int line, std::string message) { file_.problems.push_back({line, std::move(message)}); }

    void readComment(const Token& comment)
    {
        const std::size_t colon = comment.text.find(':');
        const std::string kind =
            colon == std::string_view::npos ? "" : lowerCase(trimmed(comment.text.substr(0, colon)));
        if (kind != "slider" && kind != "block")
            return;
        const std::string_view rest = comment.text.substr(colon + 1);
        const Words words = wordsIn(trimmed(rest.substr(0, rest.find("//"))));
        std::vector<double> numbers;
        for (std::string_view word : words) {
            word.remove_suffix(word.ends_with('f') ? 1 : 0);
            // A comma could mark decimals, thousands or the end of a number.
            if (const std::optional<double> number = parseNumber(word);
                number && word.find(',') == std::string_view::npos)
                numbers.push_back(*number);
        }
        if (kind == "block")
            readBlock(comment.line, words.size() == 2 ? numbers : std::vector<double>());
        else if (words.size() != 4 || numbers.size() != 3 || parseNumber(words[0]))
            complain(comment.line, "Write a slider as `// slider: NAME MIN MAX DEFAULT`, with no commas.");
        else
            readSlider({std::string(words[0]), numbers[0], numbers[1], numbers[2], comment.line});
    }

    void readBlock(int line, const std::vector<double>& sides)
    {
        if (sides.size() != 2 || !std::ranges::all_of(sides, isWhole) || std::ranges::min(sides) < 1 ||
            sides[0] * sides[1] > mostThreadsInABlock)
            complain(line, "Write the block as `// block: WIDTH HEIGHT`, with up to 1024 threads in all.");
        else
            block_ = {sides[0], sides[1]};
    }

    void readSlider(const SliderLine& slider)
    {
        const std::string name = lowerCase(slider.name);
        if (name.size() > 40 ||
            name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_") != std::string::npos)
            complain(slider.line, "Name a slider with up to 40 letters, digits and underscores.");
        else if (contains(takenNames_, name))
            complain(slider.line,
                     fmt::format("The name {} is in use. Give this slider another.", inQuotes(name)));
        else if (slider.min >= slider.max || slider.initial < slider.min || slider.initial > slider.max ||
                 std::max(-slider.min, slider.max) > 1e9)
            complain(slider.line, "A slider's MIN must be below its MAX, with its DEFAULT between them, and "
                                  "all within a billion.");
        else if (sliders_.size() == mostSliders)
            complain(slider.line, fmt::format("A kernel can have up to {} sliders.", mostSliders));
        else
            sliders_.push_back(slider);
        takenNames_.push_back(name);
    }

    void readFeatures()
    {
        constexpr std::array gpuOnly{"__shfl",         "__ballot",           "__syncwarp", "__any_sync",
                                     "__all_sync",     "__activemask",       "__match_",   "__reduce_",
                                     "__syncthreads_", "cooperative_groups", "__half",     "tex2D",
                                     "__asm"};
        std::string_view previous;
        for (const auto& [word, line] : tokens_.code) {
            file_.synchronises = file_.synchronises || word == "__syncthreads";
            if (word == "__shared__" && previous == "extern")
                complain(line,
                         "Shared memory must have a fixed size here, as in `__shared__ float tile[256];`.");
            if (word == "asm" || std::ranges::any_of(gpuOnly, [name = word](const char* start) {
                    return name.starts_with(start);
                }))
                file_.cpuProblems.push_back(
                    {line, fmt::format("{} works only on a GPU, and this is running on the CPU.", word)});
            previous = word;
        }
    }

    std::optional<std::vector<Argument>> readFunction()
    {
        const std::vector<Token>& code = tokens_.code;
        auto token = std::find_if(code.rbegin(), code.rend(), [](const Token& each) {
                         return each.text == "__global__";
                     }).base();
        if (token == code.begin()) {
            complain(1, "There is no __global__ function to launch.");
            return std::nullopt;
        }
        file_.line = token[-1].line;
        while (token != code.end() && (token->text != "(" || token[-1].text == "__launch_bounds__"))
            ++token;
        const auto end = std::find_if(token, code.end(), [](const Token& each) { return each.text == ")"; });
        if (end == code.end() || token[-1].text.size() >= longestFunctionName) {
            complain(file_.line, "This function needs a name, and then its arguments in brackets.");
            return std::nullopt;
        }
        file_.function = token[-1].text;

        std::vector<Argument> arguments;
        for (Words words; token++ != end;) {
            if (token->text == "," || token == end) {
                const std::string_view name = words.size() > 1 && words.back() != "*" ? words.back() : "";
                words.resize(words.size() - (name.empty() ? 0 : 1));
                arguments.push_back({std::exchange(words, {}), name, token->line});
            } else if (!contains(Words{"const", "__restrict__", "__restrict"}, token->text)) {
                words.push_back(token->text);
            }
        }
        return arguments;
    }

    void readArguments(std::span<const Argument> arguments)
    {
        std::vector<PixelFormat> pictures;
        for (std::optional<PixelFormat> format; !arguments.empty() && (format = pictureIn(arguments.front()));
             arguments = arguments.subspan(1))
            pictures.push_back(*format);
        if (pictures.size() < 2 || pictures.size() > 3 || arguments.size() < 2 || !isInteger(arguments[0]) ||
            !isInteger(arguments[1])) {
            complain(file_.line, "The arguments must be one or two inputs, the output, `int width` and `int "
                                 "height`, and then the sliders. "
                                 "A picture is `unsigned char*` or `uchar3*`.");
            return;
        }
        file_.output = pictures.back();
        file_.inputs.assign(pictures.begin(), pictures.end() - 1);
        if (file_.problems.empty())
            matchSliders(arguments.subspan(2));
    }

    // Sliders go to the arguments of the same names if they all have one, and otherwise in their order.
    void matchSliders(std::span<const Argument> arguments)
    {
        if (arguments.size() != sliders_.size()) {
            complain(file_.line, fmt::format("There are {} `// slider: NAME MIN MAX DEFAULT` lines, and {} "
                                             "arguments after the height. There must be one for each.",
                                             sliders_.size(), arguments.size()));
            return;
        }
        const auto placeOf = [&](const SliderLine& slider) {
            return std::ranges::find(arguments, slider.name, &Argument::name);
        };
        if (std::ranges::none_of(
                sliders_, [&](const SliderLine& slider) { return placeOf(slider) == arguments.end(); }))
            std::ranges::sort(sliders_, {}, placeOf);
        for (std::size_t i = 0; i < sliders_.size(); ++i) {
            const SliderLine& slider = sliders_[i];
            if (!isInteger(arguments[i]) && arguments[i].type != Words{"float"})
                complain(arguments[i].line, "A slider's argument must be a `float` or an `int`.");
            else if (isInteger(arguments[i]) &&
                     !(isWhole(slider.min) && isWhole(slider.max) && isWhole(slider.initial)))
                complain(slider.line, "This slider's argument is an `int`, so its numbers must be whole.");
            else
                file_.sliders.push_back(declare(slider, isInteger(arguments[i])));
        }
    }

    Tokens tokens_;
    KernelFile file_;
    std::vector<SliderLine> sliders_;
    std::array<double, 2> block_{16, 16};
    std::vector<std::string> takenNames_{"input",  "with",   "file",  "text",    "check",
                                         "bypass", "filter", "views", "block_x", "block_y"};
};

} // namespace

std::string formatDiagnostics(const std::string& file, const Diagnostics& diagnostics)
{
    std::string text;
    for (const auto& [line, message] : diagnostics)
        text += fmt::format("{}{}:{}: {}", text.empty() ? "" : "\n", file, line, message);
    return text;
}

std::vector<const Param*> KernelFile::params() const
{
    std::vector<const Param*> all = sliders;
    all.insert(all.end(), {blockWidth, blockHeight});
    return all;
}

std::shared_ptr<const KernelFile> parseKernel(const std::string& text)
{
    static std::mutex mutex;
    static auto& recent = *new std::map<std::string, std::shared_ptr<const KernelFile>>;
    const std::scoped_lock lock(mutex);
    if (recent.size() > 200)
        recent.clear();
    std::shared_ptr<const KernelFile>& file = recent[text];
    if (!file) {
        KernelFile parsed = KernelParser(text).parse();
        if (text == omittedKernel)
            parsed.problems = {
                {1, "This step's code was not saved, because no view used it. Open its file again."}};
        file = std::make_shared<KernelFile>(std::move(parsed));
    }
    return file;
}

} // namespace kernelcam
