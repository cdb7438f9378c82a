#include "support/programs.h"
#include "support/requirements.h"
#include "support/sandbox.h"

// These tests use the build folder as it is, with the scripts and the documents of the checkout.
namespace kernelcam::test {
namespace {

class Checkout : public Sandbox {
protected:
    // Returns what unittest says of each test in a file of tests/python.
    std::string pythonTests(const std::string& file) const
    {
        const Outcome outcome = Child({"env", "PYTHONPATH=" + (buildFolder() / "python").string(), python(),
                                       "-B", checkout_ / "tests/python" / file, "--verbose"})
                                    .wait();
        EXPECT_EQ(outcome.status, 0) << outcome.err;
        EXPECT_THAT(outcome.err, testing::ContainsRegex("Ran [1-9][0-9]* tests"));
        return outcome.err;
    }

    const Path checkout_ = KERNELCAM_SOURCE_DIR;
};

TEST_F(Checkout, ThePythonBindingPassesItsOwnTests)
{
    EXPECT_THAT(pythonTests("test_binding.py"), Not(HasSubstr("skipped")));
}

TEST_F(Checkout, ThePythonBindingTakesAndGivesTensorsOnTheGpu)
{
    SKIP_WITHOUT_GPU();
    if (const std::string said = pythonTests("test_tensors.py"); said.find("skipped") != std::string::npos)
        SKIP_FOR_LACK_OF("gpu", said);
}

TEST_F(Checkout, ProgramsFindTheLibraryInTheBuildFolder)
{
    writeText("main.c", "#include <kernelcam.h>\nint main(void) { return kernelcam_api_version() != "
                        "KERNELCAM_API_VERSION; }\n");
    writeText("CMakeLists.txt",
              "cmake_minimum_required(VERSION 3.25)\nproject(user C)\nfind_package(Kernelcam REQUIRED)\n"
              "add_executable(main main.c)\ntarget_link_libraries(main Kernelcam::kernelcam)\n");
    const char* steps = R"bash(
        cmake -G Ninja -B made -DCMAKE_PREFIX_PATH="$0" && cmake --build made && made/main &&
        cc main.c $(PKG_CONFIG_PATH=$0 pkg-config --cflags --libs kernelcam) && LD_LIBRARY_PATH=$0 ./a.out)bash";
    const Outcome outcome = Child({"bash", "-c", steps, buildFolder()}).wait();
    EXPECT_EQ(outcome.status, 0) << outcome.err;
}

class Releases : public Checkout, public testing::WithParamInterface<const char*> {};
INSTANTIATE_TEST_SUITE_P(Checkout, Releases, testing::Values("40137d0", "9ee5130"));

TEST_P(Releases, ItsProgramsAndFilesStillWork)
{
    const Outcome outcome =
        Child({python(), "-B", checkout_ / "tests/released/corpus.py", "check", GetParam(), buildFolder()})
            .wait();
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_EQ(outcome.out, std::string("Checked release ") + GetParam() + ".\n");
}

TEST_F(Checkout, TheReferencePageIsWhatTheProgramDeclares)
{
    const Outcome written =
        Child({python(), checkout_ / "tools/write_reference.py", buildFolder() / "kernelcam"}).wait();
    EXPECT_EQ(written.out, textOf(checkout_ / "docs/reference.md")) << written.err << "Run ./dev docs.";
}

TEST_F(Checkout, EverythingThatNamesTheVersionAgrees)
{
    const std::string version = words(Child({buildFolder() / "kernelcam", "--version"}).wait().out).at(1);
    for (const auto& [file, before] :
         {std::pair{"CHANGELOG.md", "\n## "},
          {"packaging/debian/changelog", "kernelcam ("},
          {"resources/desktop/app.kernelcam.kernelcam.metainfo.xml", "<release version=\""}}) {
        const std::string text = textOf(checkout_ / file);
        EXPECT_THAT(text.substr(text.find(before)), testing::StartsWith(before + version)) << file;
    }
}

} // namespace
} // namespace kernelcam::test
