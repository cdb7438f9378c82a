#include "program.h"
#include "record/kernel_project.h"
#include "support/chains.h"
#include "support/kernels.h"
#include "support/pixels.h"
#include "support/requirements.h"
#include <opencv2/imgcodecs.hpp>

namespace kernelcam::test {

namespace {

class CodeProgram : public Program {
protected:
    CodeProgram()
    {
        cv::RNG(4).fill(grey_, cv::RNG::UNIFORM, 0, 200);
        cv::imwrite("in.png", grey_);
        writeText("lift.cu", code());
    }

    static std::string code()
    {
        return greyKernel("out[i] = in[i] + by; // \"\"\" ''' | \\n é", "// slider: by 0 50 7", ", int by");
    }
    testing::AssertionResult isLifted(const std::string& file, int by) const
    {
        return sameImage(cv::imread(file, cv::IMREAD_GRAYSCALE), grey_ + by);
    }

private:
    cv::Mat_<uchar> grey_ = cv::Mat_<uchar>(37, 53);
};

TEST_F(CodeProgram, KernelsChainInTheOrderOfTheirFlags)
{
    process("in.png --code lift.cu --add flip=levels --code lift.cu --add back=levels --set flip.invert=on "
            "--set back.invert=on --set lift.by=20 --views back -o out.png");
    EXPECT_TRUE(isLifted("out.png", 13));
}

TEST_F(CodeProgram, AFileAsWindowsSavesItGivesTheSamePicture)
{
    std::string text = "\xEF\xBB\xBF";
    for (const char letter : code())
        text += letter == '\n' ? "\r\n" : std::string(1, letter);
    writeText("Grey.CU", text);
    process("in.png --code Grey.CU --views grey-code -o out.png");
    EXPECT_TRUE(isLifted("out.png", 7));
}

TEST_F(CodeProgram, StoredCodeWorksWithoutItsFileButOnlyWithConsent)
{
    process("in.png --code lift.cu --set lift.by=9 --views lift -o first.png --take take.mkv");
    writeText("named.toml", "version = 2\nviews = ['k']\n[k]\nfilter = 'code'\nfile = 'lift.cu'\nby = 9\n");
    for (const std::string stored : {"in.png --preset named.toml", "in.png --preset first.png", "take.mkv"}) {
        const Outcome refused = run("process " + stored + " -o out.png");
        EXPECT_EQ(refused.status, 2) << stored;
        EXPECT_THAT(refused.err, HasSubstr("--allow-code"));
        EXPECT_FALSE(fs::exists("out.png"));
        process(stored + " --allow-code -o out.png");
        EXPECT_TRUE(isLifted("out.png", 9)) << stored;
        fs::remove("out.png");
        fs::remove("lift.cu");
    }
}

TEST_F(CodeProgram, BadCodeIsRefusedAndACrashIsAFailure)
{
    writeText("bad.cu", greyKernel("out[i] = 1"));
    const Outcome bad = run("process in.png --backend cpu --code bad.cu -o out.png");
    EXPECT_EQ(bad.status, 2);
    EXPECT_THAT(bad.err, HasSubstr("bad.cu:7: "));
    writeText("wild.cu", greyKernel("out[i + width] = 1;"));
    const Outcome wild = run("process in.png --backend cpu --code wild.cu -o out.png");
    EXPECT_EQ(wild.status, 1);
    EXPECT_THAT(wild.err, HasSubstr("wild.cu: The kernel crashed"));
}

TEST_F(CodeProgram, AnExportedProjectBuilds)
{
    exportKernelProject(chainOf({"+k=code", "k.file=lift.cu", "k.by=11"}).step("k"), "project");
    EXPECT_THAT(textOf("project/settings.h"), HasSubstr("/* by */ 11"));
    if (std::string_view(KERNELCAM_NVCC).empty())
        SKIP_FOR_LACK_OF("gpu", "This build has no nvcc.");
    for (const Arguments& command : {Arguments{"cmake", "-S", "project", "-B", "built", "-G", "Ninja",
                                               std::string("-DCMAKE_CUDA_COMPILER=") + KERNELCAM_NVCC},
                                     Arguments{"cmake", "--build", "built"}}) {
        const Outcome outcome = Child(command).wait();
        ASSERT_EQ(outcome.status, 0) << outcome.out << outcome.err;
    }
    const Outcome outcome = Child({"built/webcam", "in.png", "out.png"}).wait();
    if (outcome.status == 0)
        EXPECT_TRUE(isLifted("out.png", 11));
    else
        EXPECT_THAT(outcome.err, HasSubstr("CUDA failed")); // There is no GPU here.
}

} // namespace

} // namespace kernelcam::test
