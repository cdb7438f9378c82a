#include "support/pixels.h"
#include "support/programs.h"
#include "support/sandbox.h"

#include <opencv2/imgcodecs.hpp>

// These tests use what `cmake --install` gives, from outside the checkout.
namespace kernelcam::test {
namespace {

namespace fs = std::filesystem;

class Installed : public Sandbox {
protected:
    Installed()
    {
        succeed({"cmake", "--install", buildFolder(), "--prefix", "staged"});
        fs::rename("staged", prefix_); // It can be moved.
        ffmpeg("-f lavfi -i testsrc2=s=322x200 -vf format=rgb24,crop=321:199 -frames:v 1 in.png");
        succeed({prefix_ / "bin/kernelcam", "process", "in.png", "--set", "blur.sigma=2", "--views",
                 "sobel,swap-rb", "-o", "{view}.png"});
    }

    static std::string succeed(const Arguments& arguments)
    {
        const Outcome outcome = Child(arguments).wait();
        EXPECT_EQ(outcome.status, 0) << arguments.front() << ": " << outcome.out << outcome.err;
        return outcome.out;
    }

    static void expectSameEdges(const char* file)
    {
        EXPECT_TRUE(
            sameImage(cv::imread(file, cv::IMREAD_UNCHANGED), cv::imread("sobel.png", cv::IMREAD_UNCHANGED)));
    }

    Path find(const std::string& name) const
    {
        for (const auto& entry : fs::recursive_directory_iterator(prefix_)) {
            if (entry.path().filename() == name)
                return entry.path();
        }
        throw std::runtime_error(name + " is not installed.");
    }

    const Path prefix_ = folder() / "prefix";
    const Path examples_ = prefix_ / "share/doc/kernelcam/examples";
};

TEST_F(Installed, TheLibraryExportsOnlyItsApiAndNeedsNothingHeavy)
{
    const std::string symbols =
        succeed({"nm", "--dynamic", "--defined-only", "--just-symbols", find("libkernelcam.so")});
    EXPECT_THAT(symbols, testing::MatchesRegex("((kernelcam_[a-z_]+@@)?KERNELCAM_[0-9]\n){20,}"));
    EXPECT_THAT(succeed({"ldd", find("libkernelcam.so")}),
                testing::AllOf(HasSubstr("libc.so"),
                               Not(testing::ContainsRegex("libQt|libopencv|libav|libcuda|not found"))));
}

TEST_F(Installed, CFindsItThroughPkgConfig)
{
    writeText("main.c", "#include <kernelcam.h>\nint main(void) { return kernelcam_api_version() != "
                        "KERNELCAM_API_VERSION; }\n");
    const std::string flags =
        succeed({"env", "PKG_CONFIG_PATH=" + find("kernelcam.pc").parent_path().string(), "pkg-config",
                 "--cflags", "--libs", "kernelcam"});
    succeed(words("cc -std=c99 -pedantic -Wall -Werror main.c -o main " +
                  flags.substr(0, flags.find_last_not_of(" \n") + 1)));
    succeed({"env", "LD_LIBRARY_PATH=" + find("libkernelcam.so").parent_path().string(), "./main"});
}

TEST_F(Installed, TheCppExampleBuildsAndGivesTheProgramsBytes)
{
    succeed({"cmake", "-G", "Ninja", "-S", examples_ / "cpp", "-B", "example",
             "-DCMAKE_PREFIX_PATH=" + prefix_.string()});
    succeed({"cmake", "--build", "example"});
    succeed({"example/edges", "in.png", "cpp.png"});
    expectSameEdges("cpp.png");
}

TEST_F(Installed, ThePythonExampleGivesTheProgramsBytes)
{
    succeed({"env", "PYTHONPATH=" + find("py.typed").parent_path().parent_path().string(), python(),
             examples_ / "python/edges.py", "in.png", "python.png"});
    expectSameEdges("python.png");
}

TEST_F(Installed, TheOctaveExampleGivesTheProgramsBytes)
{
    const std::string libraries = find("libkernelcam.so").parent_path();
    succeed({"mkoctfile", "--mex", "-Wall", "-Wextra", "-Werror", find("kernelcam.c"),
             "-I" + (prefix_ / "include").string(), "-L" + libraries, "-Wl,-rpath," + libraries,
             "-lkernelcam"});
    writeText("checks.m", R"octave(
        edges('in.png', 'octave.png');
        picture = imread('in.png');
        engine = kernelcam('create', 'cpu');
        kernelcam('set', engine, 'kernel.weights', int8([0 0 1; 0 0 0; 0 0 0]));
        kernelcam('set', engine, 'input.mirror', false);
        views = kernelcam('process', engine, picture, 'source,swap-rb,grey,kernel');
        assert(views.source, picture);
        assert(views.swap_rb, imread('swap-rb.png'));
        assert(views.kernel(2:end, 1:end-1), views.grey(1:end-1, 2:end));

        rand('seed', 1);
        texture = uint8(conv2(255 * rand(90, 120), ones(5) / 25, 'valid'));
        kernelcam('process', engine, texture(:, 3:end), 'flow-vectors');
        flow = kernelcam('process', engine, texture(:, 1:end-2), 'flow-vectors').flow_vectors;
        assert(median(reshape(flow, [], 2)), single([2 0]), 0.05);

        kernelcam('add', engine, 'once', 'swap-rb');
        kernelcam('add', engine, 'twice', 'swap-rb');
        assert(kernelcam('process', engine, picture).twice, picture);
        kernelcam('remove', engine, 'once');
        assert(kernelcam('process', engine, picture).twice, views.swap_rb);
        kernelcam('add', engine, 'swap_rb', 'blur', 'grey');
        fail("kernelcam('process', engine, picture, 'swap-rb,swap_rb')", 'both be the field');

        kernelcam('add', engine, 'white-spots', 'blobs', 'grey');
        for step = 0:1
            kernelcam('time', engine, step / 2);
            [~, ~, tables] = kernelcam('process', engine, circshift(uint8([255 0 0 0; 0 0 0 0; 255 255 0 0]), step, 2), '');
        end
        assert([tables.white_spots.x tables.white_spots.area tables.white_spots.speed], [1 1 2; 1.5 2 2]);

        kernelcam('preset', engine, 'silhouette');
        assert(fieldnames(kernelcam('process', engine, texture)), {'source'; 'threshold'});
        fail("kernelcam('set', engine, 'blur.sigma', 99)", 'from 0.1 to 10');
        fail("kernelcam('process', engine, rand(3))", 'uint8');
        fail("kernelcam('process', engine, uint8([]))", 'no pixels');
        kernelcam('destroy', engine);
        fail("kernelcam('process', engine, picture)", 'destroyed');
        kernelcam('create');
        clear all;
    )octave");
    succeed({"octave-cli", "--norc", "--no-history", "--path", examples_ / "matlab", "checks.m"});
    expectSameEdges("octave.png");
}

TEST_F(Installed, TheShellCompletesCommandsFlagsKeysAndViews)
{
    const auto completions = [&](const std::string& line) {
        const char* script = R"bash(
            source "$0"
            COMP_WORDS=("$@") COMP_CWORD=$(($# - 1))
            _kernelcam "$1" "${@: -1}" "${@: -2:1}"
            echo "${COMPREPLY[@]}")bash";
        Arguments arguments{"bash", "-c", script, prefix_ / "share/bash-completion/completions/kernelcam",
                            prefix_ / "bin/kernelcam"};
        std::ranges::copy(words(line), std::back_inserter(arguments));
        return succeed(arguments);
    };
    EXPECT_EQ(completions("proc"), "process\n");
    EXPECT_EQ(completions("process --ov"), "--overwrite\n");
    EXPECT_EQ(completions("process in"), "in.png\n");
    EXPECT_EQ(completions("--set canny"), "canny.input= canny.low= canny.high= canny.bypass=\n");
    EXPECT_EQ(completions("--add a = m"), "median motion morphology measure match\n");
    EXPECT_EQ(completions("--views grey,sob"), "grey,sobel\n");
    EXPECT_EQ(completions("--preset peo"), "people\n");
}

} // namespace
} // namespace kernelcam::test
