#include "kernel_styles.h"
#include "support/kernels.h"
#include "user_code/checker/analysis.h"
#include "user_code/gallery.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

// The checker runs on the CPU, so no faulty kernel here ever reaches a GPU.
namespace kernelcam::test {
namespace {

using Kind = KernelFinding::Kind;

KernelAnalysis analysisOf(const std::string& text)
{
    return analyseKernel(AllowedProgram::ofUsersOwn(text)).get();
}

std::string wordsOf(const KernelAnalysis& analysis)
{
    std::string words = analysis.trouble + formatDiagnostics("error", analysis.errors);
    for (const KernelFinding& finding : analysis.findings)
        words += fmt::format("\n{} at {}: {}", finding.kindName(), finding.where.line, finding.where.message);
    return words;
}

// One change to a correct kernel must give a finding at the line that holds `at`.
struct SeededFault {
    Kind kind;
    std::string_view style;
    std::string_view right;
    std::string_view wrong;
    std::string_view at;
};

constexpr auto seededFaults = std::to_array<SeededFault>({
    {Kind::Bounds, "OutputFirst", "if (x >= width || y >= height) return;", "", "result[y"},
    {Kind::Bounds, "OutputFirst", "y >= height", "y > height", "result[y"},
    {Kind::Bounds, "OutputFirst", "x >= width", "x > width", "result[y"},
    {Kind::Bounds, "OutputFirst", "picture[y * width + x]", "picture[(y - 1) * width + x]", "result[y"},
    {Kind::Bounds, "OutputFirst", "picture[y * width + x]", "picture[y * width + x - 1]", "result[y"},
    {Kind::Bounds, "OutputFirst", "picture[y * width + x]", "picture[y * width + x + 100000000]", "result[y"},
    {Kind::Bounds, "HeightFirst", "rows - 1", "rows", "sum += a"},
    {Kind::Bounds, "HeightFirst", "max(y + j, 0)", "y + j", "sum += a"},
    {Kind::Bounds, "InterleavedRgbToGrey", "at + 2", "at + 3", "b = Pin"},
    {Kind::Bounds, "ChannelCount", "width - 1 - x", "width - x", "out[(y"},
    {Kind::Bounds, "Ints", "i < n", "i <= n", "d_out[i]"},
    {Kind::Bounds, "GridStride", "i < n", "i <= n", "out[i]"},
    {Kind::Bounds, "TileWithHalo", "tile[TILE + 2 * R][TILE + 2 * R]", "tile[TILE + 2 * R - 1][TILE + 2 * R]",
     "tile[j][i] ="},
    {Kind::Bounds, "TileWithHalo", "i <= 2 * R", "i <= 2 * R + 1", "sum += tile"},
    {Kind::Bounds, "BlockLargerThanItsTile", "tx < O_TILE && ty < O_TILE &&", "tx < O_TILE &&", "sum += s"},
    {Kind::Bounds, "HistogramThenPicture", "bins[in[k]]", "bins[in[k] + 1]", "out[k]"},
    {Kind::Bounds, "LaunchLines", "k[2] * row", "k[3] * row", "k[3]"},
    {Kind::Bounds, "Transpose", "if (x < width && y < height) tile", "tile", "= idata"},
    {Kind::Race, "TileWithHalo", "__syncthreads();", "", "sum += tile"},
    {Kind::Race, "BlockLargerThanItsTile", "__syncthreads();", "", "sum += s"},
    {Kind::Race, "DynamicShared", "__syncthreads();", "", "sum += s"},
    {Kind::Race, "Transpose", "__syncthreads();", "", "odata[y"},
    {Kind::Race, "ReductionThenPicture", "__syncthreads(); // All are loaded.", "", "part[t] +="},
    {Kind::Race, "ReductionThenPicture", "__syncthreads(); // This round is done.", "", "part[t] +="},
    {Kind::Race, "ReductionThenPicture", "atomicAdd(sum, part[0])", "sum[0] += part[0]", "sum[0] +="},
    {Kind::Race, "HistogramThenPicture", "atomicAdd(&own[in[i]], 1)", "own[in[i]]++", "own[in[i]]"},
    {Kind::Race, "HistogramThenPicture", "atomicAdd(&bins[threadIdx.x], own[threadIdx.x])",
     "bins[threadIdx.x] += own[threadIdx.x]", "bins[threadIdx.x] +="},
    {Kind::Race, "HistogramThenPicture", "__syncthreads(); // All are counted.", "", "atomicAdd(&bins"},
    {Kind::Race, "FloatsTo255", "255.0f - img[y * width + x]", "255.0f - img[y * width + width - 1 - x]",
     "255.0f"},
    {Kind::Race, "FloatsToOne", "out[y * nx + x] =", "out[y * nx + x] = 0, out[y * nx + x / 2] =", "1.0f"},
    {Kind::Barrier, "TileWithHalo", "__syncthreads();", "if (threadIdx.x < 4) __syncthreads();",
     "__syncthreads"},
    {Kind::Barrier, "BlockLargerThanItsTile", "__syncthreads();", "if (tx < O_TILE) __syncthreads();",
     "__syncthreads"},
    {Kind::Barrier, "Transpose", "if (x < width && y < height) tile",
     "if (x >= width || y >= height) return; tile", "__syncthreads"},
    {Kind::Barrier, "ReductionThenPicture", "step > 0", "step > t", "This round"},
    {Kind::Barrier, "HistogramThenPicture", "if (i < n) atomicAdd", "if (i >= n) return; atomicAdd",
     "All are counted"},
    {Kind::Uninitialised, "TileWithHalo", "i < TILE + 2 * R;", "i < TILE;", "sum += tile"},
    {Kind::Uninitialised, "DynamicShared", "k < count", "k < count - 1", "sum += s"},
    {Kind::Uninitialised, "HistogramThenPicture", "own[threadIdx.x] = 0;", "", "atomicAdd(&own"},
    {Kind::Uninitialised, "ReductionThenPicture", "part[t] = i < n ? in[i] : 0;",
     "if (i < n) part[t] = in[i];", "part[t] +="},
    {Kind::Uninitialised, "BlockLargerThanItsTile", "s[ty][tx] =", "if (x > 0) s[ty][tx] =", "sum += s"},
    {Kind::Unwritten, "OutputFirst",
     "result[y * width + x] =", "if (picture[y * width + x] > 99) result[y * width + x] =", "result[y"},
    {Kind::Unwritten, "Uchar4", "x >= numCols", "x >= numCols / 2", "greyImage[y"},
    {Kind::Unwritten, "Ints", "i < n", "i < n && i % 7", "d_out[i]"},
    {Kind::Unwritten, "Texture", "y >= height", "y >= height || y % 2", "out[y"},
    {Kind::Timeout, "HeightFirst", "i <= 1; ++i", "i <= 1; i *= 1", "sum += a"},
    {Kind::Crash, "OutputFirst", "255 - picture", "255 / picture", "result[y"},
    {Kind::Uncoalesced, "OutputFirst", "picture[y * width + x]", "picture[x * height + y]", "result[y"},
    {Kind::BankConflict, "Transpose", "TILE_DIM + 1", "TILE_DIM", "odata[y"},
});

class Seeded : public testing::TestWithParam<std::size_t> {};

TEST_P(Seeded, AFaultIsFoundAtItsLine)
{
    const SeededFault& fault = seededFaults.at(GetParam());
    std::string text = std::ranges::find(kernelStyles(), fault.style, &KernelStyle::name)->text;
    text.replace(text.find(fault.right), fault.right.size(), fault.wrong);
    const auto line = 1 + std::ranges::count(text.substr(0, text.find(fault.at)), '\n');

    const KernelAnalysis analysis = analysisOf(text);
    const auto found = std::ranges::find_if(analysis.findings, [&](const KernelFinding& finding) {
        return finding.kind == fault.kind && finding.where.line == line;
    });
    ASSERT_NE(found, analysis.findings.end()) << "line " << line << " of" << text << wordsOf(analysis);
    EXPECT_EQ(found->thread.has_value(), fault.kind < Kind::Unwritten);
    EXPECT_EQ(analysis.isUnsafe, fault.kind == Kind::Timeout || fault.wrong.ends_with("100000000]"));
}

INSTANTIATE_TEST_SUITE_P(, Seeded, testing::Range<std::size_t>(0, seededFaults.size()));

TEST(Checker, TheGalleryHasNoFindingAndNoWarning)
{
    for (const auto& [title, text] : galleryKernels()) {
        if (title.starts_with("learn-"))
            continue;
        const KernelAnalysis analysis = analysisOf(std::string(text));
        EXPECT_TRUE(analysis.isChecked() && analysis.problems.empty() && analysis.warnings.empty() &&
                    std::ranges::all_of(analysis.findings, &KernelFinding::isAdvice))
            << title << wordsOf(analysis) << formatDiagnostics("warning", analysis.warnings);
    }
}

// A warp of 32 threads that reads every n-th float touches 4n sectors, and in shared memory meets n to a
// bank.
TEST(Checker, CostsFollowTheStride)
{
    for (const int stride : {1, 2, 4, 8}) {
        const KernelAnalysis analysis = analysisOf(fmt::format(R"(// block: 32 1
            __global__ void k(const float* in, float* out, int n) {{
                __shared__ float s[256];
                int i = blockIdx.x * blockDim.x + threadIdx.x;
                float own = in[i * {0} % n];
                s[threadIdx.x * {0}] = own;
                if (i < n) out[i] = own;
            }})",
                                                               stride));
        ASSERT_EQ(analysis.costs.size(), 3) << wordsOf(analysis);
        EXPECT_EQ(analysis.costs[0].words(), fmt::format("{} sectors/request", 4 * stride));
        EXPECT_EQ(analysis.costs[1].words(),
                  stride == 1 ? "no bank conflict" : fmt::format("{}-way bank conflict", stride));
    }
}

TEST(Checker, ARimThatIsLeftIsOnlyAdviceAndWarningsAreKept)
{
    const KernelAnalysis analysis =
        analysisOf(greyKernel("int unused; if (x > 0 && y > 0) out[i] = in[i - 1];"));
    ASSERT_EQ(analysis.findings.size(), 1) << wordsOf(analysis);
    EXPECT_EQ(analysis.findings[0].kind, Kind::Border);
    EXPECT_THAT(formatDiagnostics("k", analysis.warnings), testing::StartsWith("k:7: unused variable"));
}

} // namespace
} // namespace kernelcam::test
