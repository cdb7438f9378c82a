#include "user_code/worker/debug_info.h"

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <cxxabi.h>
#include <elf.h>
#include <memory>
#include <sstream>

namespace kernelcam {
namespace {

template <typename T> T readAt(const std::string& bytes, std::size_t offset)
{
    T value{};
    bytes.copy(reinterpret_cast<char*>(&value), sizeof value, offset);
    return value;
}

// A variable in a function is named such as "blur(float*)::tile".
std::string plainNameOf(const char* symbol)
{
    const std::unique_ptr<char, decltype(&std::free)> whole(
        abi::__cxa_demangle(symbol, nullptr, nullptr, nullptr), std::free);
    const std::string name = whole && std::string_view(symbol).starts_with("_Z") ? whole.get() : symbol;
    return name.substr(name.rfind(':') + 1);
}

} // namespace

std::vector<SharedArray> sharedArraysIn(const std::string& binary)
{
    const auto header = readAt<Elf64_Ehdr>(binary, 0);
    const auto sectionAt = [&](std::size_t index) {
        return readAt<Elf64_Shdr>(binary, header.e_shoff + index * sizeof(Elf64_Shdr));
    };
    std::vector<SharedArray> arrays;
    for (std::size_t index = 0; index < header.e_shnum; ++index) {
        const Elf64_Shdr section = sectionAt(index);
        for (std::size_t at = 0; section.sh_type == SHT_SYMTAB && at < section.sh_size;
             at += sizeof(Elf64_Sym)) {
            const auto symbol = readAt<Elf64_Sym>(binary, section.sh_offset + at);
            const char* name = &binary.at(sectionAt(section.sh_link).sh_offset + symbol.st_name);
            // A variable that has a constructor comes with a guard, whose name starts with _ZGV.
            if (ELF64_ST_TYPE(symbol.st_info) == STT_TLS && symbol.st_size > 0 &&
                std::strncmp(name, "_ZGV", 4) != 0)
                arrays.push_back({plainNameOf(name), symbol.st_value, symbol.st_size});
        }
    }
    std::ranges::sort(arrays, {}, &SharedArray::offset);
    return arrays;
}

// For each address, addr2line prints that, and then a FILE:LINE for each inlined function from the innermost
// out.
void findLines(const std::string& library, std::span<CodePlace* const> places)
{
    std::ostringstream command;
    command << "addr2line -a -i -s -e " << library << std::hex;
    for (const CodePlace* place : places)
        command << ' ' << place->address;
    // The command holds only numbers and a path of our own.
    // NOLINTNEXTLINE(bugprone-command-processor,cert-env33-c)
    FILE* output = places.empty() ? nullptr : popen((command.str() + " 2>/dev/null").c_str(), "r");
    if (output == nullptr)
        return;
    std::size_t count = 0;
    for (std::array<char, 256> text{}; std::fgets(text.data(), text.size(), output) != nullptr;) {
        const std::string_view line = text.data();
        const std::size_t colon = line.find(':');
        if (colon == std::string_view::npos) {
            ++count;
        } else if (count >= 1 && count <= places.size() && places[count - 1]->line == 0 &&
                   !line.starts_with("kernelcam_")) {
            CodePlace& place = *places[count - 1];
            place.line = static_cast<int>(std::strtol(&text.at(colon + 1), nullptr, 10));
            place.file = {};
            line.substr(0, colon).copy(place.file.data(), place.file.size() - 1);
        }
    }
    pclose(output);
}

} // namespace kernelcam
