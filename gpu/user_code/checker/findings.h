#pragma once

#include "user_code/reading/sources.h"

#include <array>
#include <optional>

namespace kernelcam {

// A finding is one thing that is wrong with a kernel, or one piece of advice about it.
struct KernelFinding {
    enum class Kind : std::uint8_t {
        Compile,
        Crash,
        Timeout,
        Bounds,
        Race,
        Barrier,
        Uninitialised,
        Unwritten,
        Differs,
        Uncoalesced,
        BankConflict,
        Border
    };

    Kind kind;
    Diagnostic where;
    std::optional<std::array<unsigned, 2>> block{};
    std::optional<std::array<unsigned, 2>> thread{};

    // Advice fails no file.
    bool isAdvice() const { return kind >= Kind::Uncoalesced; }

    // Scripts depend on these names.
    std::string_view kindName() const
    {
        constexpr std::array names{"compile", "crash",       "timeout",       "bounds",
                                   "race",    "barrier",     "uninitialised", "unwritten",
                                   "differs", "uncoalesced", "bank-conflict", "border"};
        return names.at(static_cast<std::size_t>(kind));
    }
};
using KernelFindings = std::vector<KernelFinding>;

// Says what one line's accesses to one kind of memory cost a warp.
struct LineCost {
    int line;
    bool isShared;
    double requests;
    double transactions;
    double leastTransactions;

    // Returns words such as "4 sectors/request" or "2-way bank conflict".
    std::string words() const;
};

} // namespace kernelcam
