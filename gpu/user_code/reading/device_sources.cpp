#include "base/lists.h"
#include "base/text.h"
#include "user_code/reading/binding.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace kernelcam {
namespace {

struct Replacement {
    Token token;
    std::string text;
};

// No replacement adds or removes a line, so the compiler's line numbers are the user's.
std::vector<SourceFile> withReplacements(const Program& program, const std::vector<Replacement>& replacements)
{
    std::map<const char*, const Replacement*, std::greater<>> fromTheEnd;
    for (const Replacement& replacement : replacements)
        fromTheEnd.emplace(replacement.token.text.data(), &replacement);
    std::vector<SourceFile> files = program.files();
    for (const auto& [place, replacement] : fromTheEnd) {
        const Token& token = replacement->token;
        files[token.file].text.replace(place - program.files()[token.file].text.data(), token.text.size(),
                                       replacement->text +
                                           std::string(std::ranges::count(token.text, '\n'), '\n'));
    }
    return files;
}

class SourcePreparer {
public:
    explicit SourcePreparer(Binding& binding)
        : binding_(binding), program_(binding.program), file_(binding.file)
    {
        std::vector<const Declaration*> kernels;
        for (const Call& call : binding.calls)
            addMissing(kernels, {call.kernel});
        reach_ = program_.reachOf(kernels);
    }

    void prepare()
    {
        replaceIncludes();
        const bool hasHostCode = std::ranges::any_of(program_.declarations(), [](const Declaration& each) {
            return (each.kind == Declaration::Kind::HostFunction && !each.body.empty()) ||
                   hasSequence(each.tokens, {"<", "<", "<"});
        });
        for (const Declaration& declaration : program_.declarations()) {
            if (!isKept(declaration, hasHostCode || !file_.missingHeaders.empty()))
                blank(declaration.tokens);
            else if (contains(reach_.declarations, &declaration) &&
                     declaration.kind == Declaration::Kind::Other)
                checkVariable(declaration);
        }
        checkFeatures();
        file_.gpuSources = withReplacements(program_, replacements_);
        replaceDynamicSharedMemory();
        unmarkRecursiveFunctions();
        file_.cpuSources = withReplacements(program_, replacements_);
    }

private:
    void blank(TokenSpan tokens)
    {
        for (const Token& token : tokens)
            replacements_.push_back({token, " "});
    }

    // The compiler is shown no file but the program's own, and ours.
    void replaceIncludes()
    {
        for (const std::vector<Token>& line : program_.foreignIncludes()) {
            // A name that was written on Windows has backslashes, which are in no token.
            blank(std::array{
                Token{{line.front().text.begin(), line.back().text.end()}, line[0].line, line[0].file}});
            const std::string name = joined(TokenSpan(line).subspan(2));
            if (name.find("helper_math") != std::string::npos || name.find("cutil_math") != std::string::npos)
                addMissing(file_.libraries, {"kernelcam_vector_math"});
            else if (name.starts_with('"') && name.find("cuda_runtime") == std::string::npos &&
                     name.find("device_launch") == std::string::npos)
                addMissing(file_.missingHeaders, {name});
        }
        if (contains(program_.code(), "cooperative_groups"))
            file_.libraries.emplace_back("kernelcam_groups");
        if (std::ranges::any_of(reach_.code, [](const Token& token) {
                return token.text.starts_with("PtrStep") || token == "saturate_cast";
            }))
            file_.libraries.emplace_back("kernelcam_opencv");
    }

    // In a file that is all device code, whatever is not understood stays, so that the compiler can complain
    // of it.
    bool isKept(const Declaration& declaration, bool hasHostCode) const
    {
        const TokenSpan tokens = declaration.tokens;
        const bool isUsed = contains(reach_.declarations, &declaration);
        if (hasSequence(tokens, {"using", "namespace"}) || tokens[0] == "namespace")
            return contains(tokens, "cooperative_groups") || hasSequence(tokens, {"std", ";"}) ||
                   declaresNamespace(textAt(tokens, 2));
        if (declaration.kind == Declaration::Kind::Kernel ||
            declaration.kind == Declaration::Kind::HostFunction)
            return isUsed;
        if (declaration.kind == Declaration::Kind::DeviceFunction || !isUsed)
            return isUsed ||
                   (!hasHostCode && tokens[0] != "texture" &&
                    (declaration.kind == Declaration::Kind::Other || !usesTextureReference(declaration)));
        constexpr std::array visible{"const",       "constexpr", "__constant__", "__device__", "__shared__",
                                     "__managed__", "typedef",   "using",        "struct",     "class",
                                     "union",       "enum",      "template"};
        return std::ranges::any_of(visible, [&](const char* word) { return contains(tokens, word); }) &&
               !contains(tokens, "string") && !contains(tokens, "Mat");
    }

    bool declaresNamespace(std::string_view name) const
    {
        return std::ranges::any_of(program_.declarations(), [&](const Declaration& each) {
            return name != "cv" && each.scope.starts_with(std::string(name) + "::");
        });
    }

    static bool usesTextureReference(const Declaration& function)
    {
        return hasSequence(function.tokens, {"tex2D", "("});
    }

    std::vector<double> valuesFromHost(std::string_view table) const
    {
        const TokenSpan code = program_.code();
        std::vector<double> values;
        for (std::size_t place = 0; place < code.size() && values.empty(); ++place) {
            const std::vector<TokenSpan> arguments = code[place].text.starts_with("cudaMemcpyToSymbol")
                                                         ? splitAtCommas(withinBrackets(code, place + 1))
                                                         : std::vector<TokenSpan>();
            if (arguments.size() < 2 || !contains(arguments[0], table) || arguments[1].empty())
                continue;
            std::vector<Token> listed;
            std::ranges::copy_if(program_.initialiserOf(arguments[1].back().text), std::back_inserter(listed),
                                 [](const Token& token) { return token != "{" && token != "}"; });
            // An array that the host goes on to change does not hold what it started with.
            if (hasSequence(code, {arguments[1].back().text, "[", "i", "]"}) || listed.size() < 2)
                return {};
            for (const TokenSpan cell : splitAtCommas(listed)) {
                const std::optional<double> value = program_.startingValueOf(cell);
                if (!value)
                    return {};
                values.push_back(*value);
            }
        }
        return values;
    }

    // A `__constant__` that is named for a side ties the kernel to pictures of one size.
    void takeAsSide(std::string_view name, std::vector<double>& values) const
    {
        const Argument::Meaning meaning = meaningOfNumber(Name(name), {Scalar::I32});
        if (meaning != Argument::Meaning::Width && meaning != Argument::Meaning::Height)
            return;
        Size& size = file_.reading.fixedSize;
        size = size == Size{} ? Size{640, 480} : size;
        int& side = meaning == Argument::Meaning::Width ? size.width : size.height;
        if (!values.empty())
            side = static_cast<int>(clamped(values[0], 1.0, 1.0 * maxFrameSide));
        values = {1.0 * side};
    }

    // A `__constant__` table that has no values of its own would be all zeros here.
    void checkVariable(const Declaration& variable)
    {
        const TokenSpan tokens = variable.tokens;
        if (!contains(tokens, "__constant__") || contains(tokens, "=") || variable.names.empty())
            return;
        for (std::size_t place = 1; place < tokens.size(); ++place) {
            const std::string_view name = tokens[place].text;
            if (!contains(variable.names, name) || name.starts_with("__"))
                continue;
            double count = 1;
            std::size_t end = place + 1;
            for (; textAt(tokens, end) == "["; end = closingOf(tokens, end) + 1)
                count *= program_.constantIn(withinBrackets(tokens, end)).value_or(1);
            const Directives::Buffer* line = binding_.directives.bufferNamed(name);
            std::vector<double> values = line != nullptr ? line->slot.values : valuesFromHost(name);
            const std::optional<Element> element = elementOf(tokens.first(place), program_);
            if (count == 1)
                takeAsSide(name, values);
            if (values.empty() || end >= tokens.size()) {
                binding_.complain(
                    tokens[place],
                    fmt::format("The host would fill {0}, so here it is all zeros. Say what it holds in a "
                                "line such as `// buffer: {2} {3} {1} = {4}`.",
                                inQuotes(name), count, name,
                                element && !isReal(element->scalar) ? "int" : "float",
                                count == 1 ? "2" : "1 2 …"));
                continue;
            }
            if (values.size() == 1)
                values.resize(std::min<std::size_t>(line != nullptr ? line->slot.length : 1, 1 << 14),
                              values[0]);
            const std::string_view suffix = element && element->scalar == Scalar::F32 ? "f" : "";
            std::string list;
            for (const double value : values)
                list += element && !isReal(element->scalar) ? fmt::format("{:.0f}, ", value)
                                                            : fmt::format("{:.16e}{}, ", value, suffix);
            replacements_.push_back({tokens[end], fmt::format(" = {{{}}}{}", list, tokens[end].text)});
        }
    }

    void checkFeatures() const
    {
        constexpr std::array gpuOnly{"asm",  "__asm",       "__asm__",    "__half", "__half2",
                                     "wmma", "surf2Dwrite", "surf2Dread", "tex3D",  "malloc"};
        const TokenSpan code = reach_.code;
        for (std::size_t place = 0; place < code.size(); ++place) {
            const Token& token = code[place];
            if (contains(gpuOnly, token.text))
                addMissing(file_.cpuProblems,
                           {program_.diagnosticAt(
                               token, fmt::format("{} works only on a GPU, and this is running on the CPU.",
                                                  token.text))});
            if (token == "texture" && textAt(code, place + 1) == "<")
                binding_.complain(
                    token, "This is a texture reference, which CUDA 12 removed. Take a `cudaTextureObject_t` "
                           "as an argument instead, and read it with `tex2D<TYPE>`.");
            if (token.isWord() && textAt(code, place + 1) == "(" && textAt(code, place - 1) != "." &&
                isOnlyOnHost(token.text))
                addMissing(file_.problems,
                           {program_.diagnosticAt(
                               token, fmt::format("{} is a function of the host's, so a kernel cannot call "
                                                  "it. Write __device__ before its definition.",
                                                  inQuotes(token.text)))});
        }
    }

    bool isOnlyOnHost(std::string_view function) const
    {
        const auto has = [&](bool onHost) {
            return std::ranges::any_of(program_.declarations(), [&](const Declaration& each) {
                return (each.kind == Declaration::Kind::HostFunction) == onHost &&
                       (onHost ? each.names == std::vector{function} && !each.body.empty()
                               : contains(each.names, function));
            });
        };
        const bool isArgument = std::ranges::any_of(
            binding_.calls, [&](const Call& call) { return contains(call.kernel->parameters, function); });
        return !isArgument &&
               !contains(std::array{"min", "max", "abs", "operator", "if", "for", "while"}, function) &&
               has(true) && !has(false);
    }

    // A traced build inlines each __device__ function, which cannot be done for one that calls itself.
    void unmarkRecursiveFunctions()
    {
        for (const Declaration& function : program_.declarations()) {
            const auto mark = std::ranges::find(function.tokens, "__device__", &Token::text);
            if (function.kind == Declaration::Kind::DeviceFunction && mark != function.tokens.end() &&
                hasSequence(function.body, {function.names[0], "("}))
                blank({mark, 1});
        }
    }

    // On the CPU, every array of dynamic shared memory is another name for one array of ours.
    void replaceDynamicSharedMemory()
    {
        for (const Declaration& declaration : program_.declarations()) {
            const TokenSpan tokens = declaration.tokens;
            for (std::size_t place = 0; place < tokens.size(); ++place) {
                const TokenSpan statement =
                    tokens[place] == "extern" ? statementAround(tokens, place) : TokenSpan();
                const auto open = std::ranges::find(statement, "[", &Token::text);
                if (!contains(statement, "__shared__") || open == statement.end() ||
                    open + 1 == statement.end() || open == statement.begin())
                    continue;
                if (declaration.kind == Declaration::Kind::Other && declaration.body.empty()) {
                    replacements_.push_back({open[1], "] KERNELCAM_IS_DYNAMIC_SHARED"});
                    continue;
                }
                blank(std::array{tokens[place], *std::ranges::find(statement, "__shared__", &Token::text),
                                 *open});
                replacements_.push_back({open[-1], fmt::format("* {}", open[-1].text)});
                replacements_.push_back(
                    {open[1], fmt::format(" = reinterpret_cast<decltype({})>(kernelcam_dynamic_shared)",
                                          open[-1].text)});
            }
        }
    }

    Binding& binding_;
    const Program& program_;
    KernelFile& file_;
    Reach reach_;
    std::vector<Replacement> replacements_;
};

} // namespace

void prepareSources(Binding& binding)
{
    SourcePreparer(binding).prepare();
}

} // namespace kernelcam
