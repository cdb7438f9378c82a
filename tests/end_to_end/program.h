#pragma once

#include "support/programs.h"
#include "support/sandbox.h"

#include <nlohmann/json.hpp>

namespace kernelcam::test {

namespace fs = std::filesystem;
using nlohmann::json;

// Runs the built program, as a user does.
class Program : public Sandbox {
protected:
    static std::string path() { return buildFolder() / "kernelcam"; }

    static Arguments command(std::string_view text)
    {
        Arguments arguments = words(text);
        arguments.insert(arguments.begin(), path());
        return arguments;
    }

    static Outcome run(std::string_view text) { return Child(command(text)).wait(); }

    static std::string succeed(std::string_view text)
    {
        const Outcome outcome = run(text);
        EXPECT_EQ(outcome.status, 0) << text << ": " << outcome.err;
        return outcome.out;
    }

    // A run that is expected to succeed.
    struct Report {
        json stats;
        std::string said;
    };

    static Report reportOf(const Outcome& outcome)
    {
        EXPECT_EQ(outcome.status, 0) << outcome.err;
        return {outcome.out.empty() ? json() : json::parse(outcome.out), outcome.err};
    }

    static Report process(const std::string& text)
    {
        return reportOf(run("process " + text + " --backend cpu --stats -"));
    }

    static bool grows(const Path& file, std::uintmax_t bytes = 3000)
    {
        return eventually([&] { return fs::exists(file) && fs::file_size(file) > bytes; });
    }
};

} // namespace kernelcam::test
