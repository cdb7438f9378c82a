#include "support/programs.h"
#include "support/sandbox.h"

// These tests call the functions of ./dev, with scripts in bin/ that stand in for the system's programs.
namespace kernelcam::test {
namespace {

class SettingUp : public Sandbox {
protected:
    static void script(const Path& name, const std::string& body)
    {
        std::filesystem::create_directory("bin");
        writeText(name, "#!/bin/sh\n" + body + "\n");
        std::filesystem::permissions(name, std::filesystem::perms::owner_all);
    }

    // If there is something to type, the function runs on a terminal, and all that it says is in `out`.
    static Outcome call(const std::string& function, const std::string& typed = "")
    {
        script("call", R"(exec bash -euo pipefail -c '
            PATH=$PWD/bin:$PATH build=$PWD KERNELCAM_DEVICE_TREE=$PWD
            say() { echo "$*" >&2; }
            source "$root/packaging/cuda.sh"
            source "$root/packaging/libraries.sh"
            )" + function + "'");
        return Child({"env", std::string("root=") + KERNELCAM_SOURCE_DIR, "sh", "-c",
                      typed.empty() ? "./call" : "echo $0 | script -qec ./call /dev/null", typed})
            .wait();
    }

    // No package is installed, and apt's plan is as given. All else that apt is asked to do is listed in
    // apt.log.
    static void giveAptThePlan(const std::string& plan)
    {
        script("bin/dpkg-query", "exit 1");
        script("bin/sudo", R"(exec "$@")");
        script("bin/apt-get", "case $1 in --simulate) echo '" + plan +
                                  R"(' ;; *) echo "offline=$SYSTEMD_OFFLINE $*" >>apt.log ;; esac)");
        writeText("apt.log", "");
    }
};

TEST_F(SettingUp, APlanThatWouldRemoveAPackageIsRefused)
{
    giveAptThePlan("Remv gnome [1:43]\nInst ffmpeg (7:5.1 Debian)");
    const Outcome outcome = call("install_packages test");
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.err, HasSubstr("only by removing gnome"));
    EXPECT_THAT(textOf("apt.log"), Not(HasSubstr("install")));
}

TEST_F(SettingUp, ItSaysWhatItWillInstallAndAsksOnATerminal)
{
    for (const std::string typed : {"n", "y", ""}) {
        giveAptThePlan("Inst ffmpeg (7:5.1 Debian)\nInst libc6 [2.36-1] (2.36-9 Debian)");
        const Outcome outcome = call("install_packages test", typed);
        EXPECT_THAT(outcome.out + outcome.err,
                    HasSubstr("will install: ffmpeg. To match them, it will update: libc6."));
        EXPECT_EQ(outcome.status, typed == "n" ? 1 : 0);
        if (typed == "n")
            EXPECT_THAT(textOf("apt.log"), Not(HasSubstr("install")));
        else
            EXPECT_THAT(textOf("apt.log"), HasSubstr("offline=1 -qq --no-remove install"));
    }
}

TEST_F(SettingUp, RunningNeedsNoTestLibraryAndTestingNoSoundServer)
{
    EXPECT_THAT(call("packages_in build").out,
                testing::AllOf(HasSubstr("cmake\n"), Not(testing::ContainsRegex("gtest|gmock|turbojpeg"))));
    EXPECT_THAT(
        call("packages_in build test lint camera sanitize").out,
        testing::AllOf(HasSubstr("gtest"), Not(testing::ContainsRegex("pulseaudio|pipewire|wireplumber"))));
}

TEST_F(SettingUp, CudaIsCompiledForTheCardsThatAreThere)
{
    script("bin/nvcc", "printf 'sm_%s\\n' 50 61 75 80 86 90 100");
    for (const auto& [cards, architectures] :
         {std::pair{"580.65.06, 8.6", "86\n"},
          {"580.65.06, 8.9", "86\n"},
          {"580.65.06, 12.0\n580.65.06, 7.5\n580.65.06, 7.5", "75;100\n"},
          {"[N/A], 8.6", "86\n"},
          {"NVIDIA-SMI has failed", "61\n"}}) {
        script("bin/nvidia-smi", std::string("echo '") + cards + "'");
        EXPECT_EQ(call("architectures_for nvcc").out, architectures) << cards;
    }
}

TEST_F(SettingUp, CudaIsFetchedOnlyForACardThatNoNvccHereSuits)
{
    script("bin/micromamba", R"(mkdir -p "$4/bin"; ln -s /bin/true "$4/bin/nvcc")");
    // The release with a command after it is an nvcc that says its version, but cannot compile.
    for (const auto& [card, release, chosen] :
         {std::tuple{"580.65.06, 8.6", "13.0", "bin/nvcc"},
          {"535.183.01, 8.6", "12.4", "bin/nvcc"},
          {"535.183.01, 8.6", "13.0", "cuda-12/bin/nvcc"},
          {"580.65.06, 6.1", "13.0", "cuda-12/bin/nvcc"},
          {"580.65.06, 12.0", "11.8", "cuda-13/bin/nvcc"},
          {"580.65.06, 8.6", "12.9'; test $1 = --version #", "cuda-13/bin/nvcc"},
          {"470.82.00, 8.6", "11.8", "bin/nvcc"},
          {"NVIDIA-SMI has failed", "11.8", "bin/nvcc"}}) {
        script("bin/nvidia-smi", std::string("echo '") + card + "'");
        script("bin/nvcc", std::string("echo 'Cuda compilation tools, release ") + release + ", V1'");
        const Outcome outcome = call("choose_nvcc");
        EXPECT_EQ(outcome.out, (folder() / chosen).string() + "\n")
            << card << " with " << release << outcome.err;
    }
}

TEST_F(SettingUp, AJetsonGetsItsBoardsArchitectureAndItsOwnCompiler)
{
    using namespace std::string_literals;
    writeText("compatible", "nvidia,p3737-0000+p3701-0005\0nvidia,tegra234\0"s);
    script("bin/micromamba", R"(mkdir -p "$4/bin"; ln -s /bin/true "$4/bin/nvcc")");
    script("bin/nvcc", "printf 'sm_%s\\n' 60 86 87 90");
    for (const char* answer : {"echo 'N/A, 8.7'", "echo '540.4.0, [N/A]'", "exit 127"}) {
        script("bin/nvidia-smi", answer);
        EXPECT_EQ(call("architectures_for nvcc").out, "87\n") << answer;
        EXPECT_EQ(call("choose_nvcc").out, (folder() / "bin/nvcc\n").string()) << answer;
    }
}

} // namespace
} // namespace kernelcam::test
