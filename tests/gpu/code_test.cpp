#include "every_engine.h"
#include "oracle.h"
#include "support/kernels.h"
#include "support/pixels.h"
#include "user_code/code_trust.h"
#include "user_code/gallery.h"
#include <csignal>
#include <filesystem>
#include <fmt/format.h>
#include <fstream>
#include <gmock/gmock.h>
#include <opencv2/imgproc.hpp>

namespace kernelcam::test {

namespace {

using testing::HasSubstr;

std::vector<pid_t> runningWorkers()
{
    std::vector<pid_t> workers;
    for (const auto& entry : std::filesystem::directory_iterator("/proc")) {
        std::string name;
        char state = 0;
        pid_t id = 0;
        pid_t parent = 0;
        if (std::ifstream(entry.path() / "stat") >> id >> name >> state >> parent && parent == getpid() &&
            state != 'Z')
            workers.push_back(id);
    }
    return workers;
}

class Code : public EveryEngine {
protected:
    Code() { trust_.allowAll(); }

    Output run(const Chain& chain, const Views& views = {"k"}, Continuity continuity = Continuity::Next)
    {
        return engine().process({.frame = frame_.borrowed(),
                                 .wanted = {chain, views},
                                 .continuity = continuity,
                                 .wantsReadings = true,
                                 .urgency = Urgency::Watched,
                                 .trust = &trust_});
    }

    static Chain chainWith(const std::string& code) { return chainOf({"+k=code", "k.text=" + code}); }
    cv::Mat pictureOf(const Chain& chain, Continuity continuity = Continuity::Next)
    {
        return pixelsOf(*run(chain, {"k"}, continuity).find("k"));
    }
    cv::Mat grey() const { return expectedGrey(frame_.expectedSource()); }

    // The step must say why it is blank, and the view beside it must be right.
    std::string refusalOf(const Chain& chain)
    {
        const Output output = run(chain, {"k", "grey"});
        EXPECT_TRUE(sameImage(pixelsOf(*output.find("grey")), grey()));
        EXPECT_EQ(cv::countNonZero(pixelsOf(*output.find("k")).reshape(1)), 0);
        return output.firstRefusal() != nullptr ? output.firstRefusal()->status.reason : "";
    }

private:
    TestFrame frame_{{131, 67, PixelFormat::Bgr}, 5};
    CodeTrust trust_;
};

TEST_P(Code, TheGallerysBlursAndSimpleKernelsEqualTheirOracles)
{
    const Chain chain =
        chainOf({"+a=code", "+b=code", "+c=code", "+invert=code", "+turn=code", "+cut=code", "+edge=code",
                 "a.file=gallery:blur-plain", "b.file=gallery:blur-tiled", "c.file=gallery:blur-separable",
                 "invert.file=gallery:invert", "turn.file=gallery:swap", "cut.file=gallery:threshold",
                 "cut.level=90", "edge.file=gallery:sobel", "blur.kind=box", "blur.size=5"});
    // The largest comes first, so that the workers start only once.
    for (const Size size : std::vector(awkwardSizes.rbegin(), awkwardSizes.rend())) {
        SCOPED_TRACE(fmt::format("{}x{}", size.width, size.height));
        const TestFrame frame({size.width, size.height, PixelFormat::Bgr}, 3);
        const cv::Mat source = frame.expectedSource();
        const cv::Mat grey = expectedGrey(source);
        const Output output =
            process(frame.borrowed(), chain, viewsNamed("a,b,c,blurred,invert,turn,cut,edge"));
        for (const char* blur : {"a", "b", "c", "blurred"})
            EXPECT_TRUE(sameImage(pixelsOf(*output.find(blur)), expectedBoxBlur(grey, 5))) << blur;
        cv::Mat swapped;
        cv::cvtColor(source, swapped, cv::COLOR_BGR2RGB);
        EXPECT_TRUE(sameImage(pixelsOf(*output.find("invert")), ~source));
        EXPECT_TRUE(sameImage(pixelsOf(*output.find("turn")), swapped));
        EXPECT_TRUE(sameImage(pixelsOf(*output.find("cut")), grey > 90));
        EXPECT_TRUE(sameImage(pixelsOf(*output.find("edge")), expectedMagnitude(grey), 1));
    }
}

TEST_P(Code, EveryGalleryKernelGivesTheSameBytesOnBothEngines)
{
    if (GetParam().backend == Backend::Cpu)
        GTEST_SKIP() << "This compares the GPU with the CPU.";
    Engine cpu({.backend = Backend::Cpu});
    for (const Example& kernel : galleryKernels()) {
        // An exercise has a gap, which may be a fault.
        if (kernel.title.starts_with("learn-"))
            continue;
        const Chain chain = chainOf({"+k=code", fmt::format("k.file=gallery:{}", kernel.title)});
        for (const Continuity continuity : {Continuity::Fresh, Continuity::Next}) {
            const TestFrame frame({333, 201, PixelFormat::Bgr}, static_cast<unsigned>(continuity));
            EXPECT_TRUE(
                sameImage(pixelsOf(*engine().process(frame.borrowed(), chain, {"k"}, continuity).find("k")),
                          pixelsOf(*cpu.process(frame.borrowed(), chain, {"k"}, continuity).find("k")),
                          kernel.text.find("float") == std::string_view::npos ? 0 : 1))
                << kernel.title;
        }
    }
}

TEST_P(Code, TablesSharedMemoryAtomicsAndVectorTypesWork)
{
    const cv::Mat picture = pictureOf(chainWith(R"(#include <cuda_runtime.h>
        // block: 8 4
        __constant__ int table[2] = {3, 40};
        __global__ void sums(const unsigned char* in, unsigned char* out, int width, int height) {
            __shared__ int sum;
            int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
            bool inside = x < width && y < height;
            if (threadIdx.x + threadIdx.y == 0) sum = 0;
            __syncthreads();
            if (inside) atomicAdd(&sum, in[y * width + x]);
            __syncthreads();
            float2 f = make_float2(sqrtf(16.f), 0);
            if (inside) out[y * width + x] = sum + table[x & 1] + int(f.x);
        })"));
    cv::Mat_<uchar> expected(picture.size());
    const cv::Mat in = grey();
    expected.forEach([&](uchar& level, const int* at) {
        const cv::Rect block = cv::Rect(at[1] / 8 * 8, at[0] / 4 * 4, 8, 4) & cv::Rect({}, in.size());
        level = static_cast<uchar>(static_cast<int>(cv::sum(in(block))[0]) + (at[1] % 2 == 0 ? 7 : 44));
    });
    EXPECT_TRUE(sameImage(picture, expected));
}

TEST_P(Code, TheOutputHoldsTheLastResultAndAFrozenFrameDoesNotAddUp)
{
    const Chain chain = chainWith(greyKernel("out[i] += step;", "// slider: step 0 9 2", ", int step"));
    const auto level = [&](const Chain& used, Continuity continuity) {
        return pictureOf(used, continuity).at<uchar>(66, 130);
    };
    EXPECT_EQ(level(chain, Continuity::Fresh), 2);
    EXPECT_EQ(level(chain, Continuity::Next), 4);
    EXPECT_EQ(level(chain, Continuity::Repeat), 4);
    EXPECT_EQ(level(withSetting(chain, "k.step", "5"), Continuity::Repeat), 7);
    EXPECT_EQ(level(chain, Continuity::Fresh), 2);
}

TEST_P(Code, ACheckCountsThePixelsThatDiffer)
{
    const Output output =
        run(chainOf({"k.check=grey"}, chainWith(greyKernel("out[i] = in[i] ^ (x == 3 ? 4 : 0);"))),
            {"k.difference"});
    EXPECT_EQ(output.reportOf("k")->readings.at(0).value, 67);
    EXPECT_EQ(output.reportOf("k")->readings.at(1).value, 4);
    EXPECT_EQ(cv::countNonZero(pixelsOf(*output.find("k.difference"))), 67);
}

TEST_P(Code, ErrorsNameTheirLines)
{
    EXPECT_THAT(refusalOf(chainWith(greyKernel("out[i] = nothing;"))),
                testing::AllOf(testing::StartsWith("kernel.cu:7: "), HasSubstr("nothing")));
    EXPECT_THAT(refusalOf(chainWith(greyKernel("", "// slider: a 0,5 1 1"))),
                HasSubstr("kernel.cu:1: Write a slider"));
    if (GetParam().backend == Backend::Cpu) {
        EXPECT_THAT(refusalOf(chainWith(greyKernel("asm(\"exit;\");"))),
                    HasSubstr("kernel.cu:7: asm works only on a GPU"));
    }
}

TEST_P(Code, TheUsersOwnWordsAreNotTakenForTheCompilers)
{
    for (const std::string body : {"out[i] = signal;", "out[i] = nothing; // out of memory, memory exhausted",
                                   R"(static_assert(false, "c++: Killed signal terminated program");)"})
        EXPECT_THAT(refusalOf(chainWith(greyKernel(body))), testing::StartsWith("kernel.cu:7: ")) << body;
}

TEST_P(Code, AWorkerThatIsKilledOrStoppedCostsOnlyItsStep)
{
    const Chain chain = chainWith(greyKernel("out[i] = in[i];"));
    for (const auto& [signal, words] : {std::pair{SIGKILL, "was ended"}, {SIGSTOP, "over 2 s"}}) {
        ASSERT_TRUE(sameImage(pictureOf(chain, Continuity::Fresh), grey()));
        const std::vector<pid_t> workers = runningWorkers();
        ASSERT_FALSE(workers.empty());
        for (const pid_t worker : workers)
            kill(worker, signal);
        EXPECT_THAT(refusalOf(chain), HasSubstr(words));
    }
    EXPECT_TRUE(sameImage(pictureOf(chain, Continuity::Fresh), grey()));
}

TEST_P(Code, WildAndEndlessKernelsAndCompilersAreStopped)
{
    if (GetParam().backend != Backend::Cpu || GetParam().simdTarget != everyVectorWidth().back().simdTarget)
        GTEST_SKIP() << "A kernel that faults or hangs is tried on one CPU engine, and never on a GPU.";
    std::string macros = "#define A0 1+1+1+1+1+1+1+1\n";
    for (int level = 1; level < 30; ++level)
        macros += fmt::format("#define A{0} A{1}+A{1}\n", level, level - 1);
    EXPECT_THAT(refusalOf(chainWith(greyKernel("out[i + 1000 * width] = 1;"))),
                HasSubstr("memory outside its pictures"));
    EXPECT_THAT(refusalOf(chainWith(greyKernel("while (true) {}"))), HasSubstr("a loop that never ends"));
    EXPECT_THAT(refusalOf(chainWith(greyKernel("out[i] = A29;", macros))),
                HasSubstr("The compiler was stopped"));
    EXPECT_TRUE(sameImage(pictureOf(chainWith(greyKernel("out[i] = in[i];"))), grey()));
}

INSTANTIATE_TEST_SUITE_P(, Code, testing::ValuesIn(everyVectorWidth()), EveryEngine::nameOf);

TEST(CodeFile, AStepIsNamedAfterItsFile)
{
    EXPECT_EQ(stepNameFor("My Glow (2)", {}), "my-glow--2-");
    EXPECT_EQ(stepNameFor("sobel", {}), "sobel");
    EXPECT_EQ(stepNameFor("source", {}), "source-code");
    EXPECT_EQ(stepNameFor("a", {"a", "a-code"}), "a-code-2");
    EXPECT_EQ(stepNameFor("3dé", {}), "code-3d-");
}

TEST(CodeFile, SlidersKeepTheirPlacesWhileTheCodeChanges)
{
    const auto code = [](const std::string& slider) {
        return "k.text=" + greyKernel("", "// Slider: gain " + slider, ", float gain");
    };
    const Chain tuned = chainOf({"+k=code", "k.gain=3", code("0 4 1")});
    EXPECT_EQ(chainOf({code("0 5 1")}, tuned).text("k.gain"), "3");
    EXPECT_EQ(chainOf({code("0 2 1")}, tuned).text("k.gain"), "2");
    EXPECT_EQ(chainOf({code("0 4 0.5")}, tuned).text("k.gain"), "0.5");
}

} // namespace

} // namespace kernelcam::test
