// This times NPP's counterparts of Kernelcam's filters at 1080p, on the device. It prints "WORKLOAD
// MICROSECONDS". The picture lies inside a larger one, so NPP is spared the handling of borders where it can
// be.
#include "npp_context.cuh"

#include <string>

using namespace yardstick;

template <typename T> T* onDevice(const std::vector<T>& values)
{
    T* memory = nullptr;
    require(cudaMalloc(&memory, values.size() * sizeof(T)) == cudaSuccess, "allocating");
    cudaMemcpy(memory, values.data(), values.size() * sizeof(T), cudaMemcpyHostToDevice);
    return memory;
}

constexpr NppiSize size{1920, 1080};
constexpr NppiRect whole{0, 0, 1920, 1080};
constexpr int pitch = 12288;
constexpr int margin = 64 * pitch + 256;

struct Planes {
    Byte* in;
    Byte* spare;
    Byte* out;
    NppStreamContext context;
};

template <typename Call> void timeCall(const std::string& name, Call call)
{
    const float us = medianOf(name.c_str(), [&] { require(call() >= NPP_SUCCESS, name.c_str()); });
    std::printf("filters/%s %.1f\n", name.c_str(), us);
}

// `call` is given NPP's function for grey, and then that for colour.
template <typename Grey, typename Colour, typename Call>
void timeBoth(const std::string& name, Grey grey, Colour colour, Call call)
{
    timeCall(name + "/grey", [&] { return call(grey); });
    timeCall(name + "/colour", [&] { return call(colour); });
}

void timeWindows(const Planes& p)
{
    const float* weights = onDevice(std::vector<float>(63 * 63, 0.004F));
    const auto square = [](int side) { return NppiSize{side, side}; };
    const auto middle = [](int side) { return NppiPoint{side / 2, side / 2}; };
    for (const auto& trial : {std::pair("blur/default", 5), {"kernel/default", 3}, {"kernel/15", 15}})
        timeBoth(trial.first, nppiFilter32f_8u_C1R_Ctx, nppiFilter32f_8u_C3R_Ctx, [&](auto f) {
            return f(p.in, pitch, p.out, pitch, size, weights, square(trial.second), middle(trial.second),
                     p.context);
        });
    for (const int side : {7, 13, 61})
        timeBoth("blur/gaussian-" + std::to_string(side), nppiFilterGaussAdvanced_8u_C1R_Ctx,
                 nppiFilterGaussAdvanced_8u_C3R_Ctx,
                 [&](auto f) { return f(p.in, pitch, p.out, pitch, size, side, weights, p.context); });
    for (const int side : {7, 63})
        timeBoth("blur/box-" + std::to_string(side), nppiFilterBox_8u_C1R_Ctx, nppiFilterBox_8u_C3R_Ctx,
                 [&](auto f) {
                     return f(p.in, pitch, p.out, pitch, size, square(side), middle(side), p.context);
                 });
    for (const auto& trial : {std::pair("median/default", 3), {"median/5", 5}})
        timeBoth(trial.first, nppiFilterMedian_8u_C1R_Ctx, nppiFilterMedian_8u_C3R_Ctx, [&](auto f) {
            return f(p.in, pitch, p.out, pitch, size, square(trial.second), middle(trial.second), p.spare,
                     p.context);
        });
    const Byte* footprint = onDevice(std::vector<Byte>(31 * 31, 1));
    for (const auto& trial :
         {std::pair("morphology/default", 3), {"morphology/square-7", 7}, {"morphology/square-31", 31}}) {
        timeBoth(trial.first, nppiErode_8u_C1R_Ctx, nppiErode_8u_C3R_Ctx,
                 [&](auto f) { // An opening costs two of these.
                     f(p.in, pitch, p.spare, pitch, size, footprint, square(trial.second),
                       middle(trial.second), p.context);
                     return f(p.spare, pitch, p.out, pitch, size, footprint, square(trial.second),
                              middle(trial.second), p.context);
                 });
    }
    timeBoth("bilateral/default", nppiFilterBilateralGaussBorder_8u_C1R_Ctx,
             nppiFilterBilateralGaussBorder_8u_C3R_Ctx, [&](auto f) {
                 return f(p.in, pitch, size, NppiPoint{}, p.out, pitch, size, 3, 1, 900.0F, 9.0F,
                          NPP_BORDER_REPLICATE, p.context);
             });
    timeCall("sobel/default/grey", [&] {
        return nppiGradientVectorSobelBorder_8u16s_C1R_Ctx(
            p.in, pitch, size, {}, nullptr, 0, nullptr, 0, reinterpret_cast<Npp16s*>(p.out), pitch, nullptr,
            0, size, NPP_MASK_SIZE_3_X_3, nppiNormL2, NPP_BORDER_REPLICATE, p.context);
    });
    timeCall("adaptive/default/grey", [&] {
        return nppiFilterThresholdAdaptiveBoxBorder_8u_C1R_Ctx(p.in, pitch, size, {}, p.out, pitch, size,
                                                               square(25), 10, 255, 0, NPP_BORDER_REPLICATE,
                                                               p.context);
    });
}

void timePixels(const Planes& p)
{
    const float shares[3] = {0.114F, 0.587F, 0.299F};
    const int order[3] = {2, 1, 0};
    const float twist[3][4] = {{1, 0.1F, 0, 1}, {0, 1, 0.1F, 2}, {0.1F, 0, 1, 3}};
    const double slant[3][3] = {{0.9, 0.1, 5}, {0.02, 0.9, 3}, {1e-5, 0, 1}};
    const Byte* table = onDevice(std::vector<Byte>(256, 7));
    timeCall("grey/default/colour", [&] {
        return nppiColorToGray_8u_C3C1R_Ctx(p.in, pitch, p.out, pitch, size, shares, p.context);
    });
    timeCall("swap-rb/default/colour",
             [&] { return nppiSwapChannels_8u_C3R_Ctx(p.in, pitch, p.out, pitch, size, order, p.context); });
    timeCall("colour/default/colour",
             [&] { return nppiColorTwist32f_8u_C3R_Ctx(p.in, pitch, p.out, pitch, size, twist, p.context); });
    timeCall("channel/default/colour",
             [&] { return nppiCopy_8u_C3C1R_Ctx(p.in, pitch, p.out, pitch, size, p.context); });
    timeCall("threshold/default/grey", [&] {
        return nppiCompareC_8u_C1R_Ctx(p.in, pitch, 128, p.out, pitch, size, NPP_CMP_GREATER, p.context);
    });
    for (const int channels : {1, 3})
        timeCall(channels == 1 ? "levels/default/grey" : "levels/default/colour", [&] {
            return nppiLUTPalette_8u_C1R_Ctx(p.in, pitch, p.out, pitch, {channels * size.width, size.height},
                                             table, 8, p.context);
        });
    timeBoth("combine/default", nppiAnd_8u_C1R_Ctx, nppiAnd_8u_C3R_Ctx,
             [&](auto f) { return f(p.in, pitch, p.in, pitch, p.out, pitch, size, p.context); });
    for (const auto& trial : {std::pair("resize/default", 5), {"resize/0.7", 7}, {"resize/2", 20}}) {
        const NppiRect to{0, 0, size.width * trial.second / 10, size.height * trial.second / 10};
        timeBoth(trial.first, nppiResize_8u_C1R_Ctx, nppiResize_8u_C3R_Ctx, [&](auto f) {
            return f(p.in, pitch, size, whole, p.out, pitch, NppiSize{to.width, to.height}, to,
                     trial.second < 10 ? NPPI_INTER_SUPER : NPPI_INTER_LINEAR, p.context);
        });
    }
    timeBoth("warp/default", nppiWarpPerspective_8u_C1R_Ctx, nppiWarpPerspective_8u_C3R_Ctx, [&](auto f) {
        return f(p.in, size, pitch, whole, p.out, pitch, whole, slant, NPPI_INTER_LINEAR, p.context);
    });
}

int main()
{
    std::vector<Byte> bytes(2 * margin + 2 * size.height * pitch);
    std::mt19937 random(1);
    std::generate(bytes.begin(), bytes.end(), [&] { return static_cast<Byte>(random()); });
    const Planes planes{onDevice(bytes) + margin, onDevice(bytes) + margin, onDevice(bytes) + margin,
                        defaultStreamContext()};
    timeWindows(planes);
    timePixels(planes);
}
