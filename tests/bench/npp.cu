// This runs the edge chain in the fewest calls to NVIDIA's NPP, with pinned memory and DMA.
#include "npp_context.cuh"

using namespace yardstick;

void timeChain(const HostPlanes& host, const Npp32s* weights, const NppStreamContext& context)
{
    const int width = host.width;
    const int pixels = host.pixels;
    Byte* bgr = nullptr;
    require(cudaMalloc(&bgr, 8 * pixels) == cudaSuccess, "allocating");
    Byte* grey = bgr + 3 * pixels;
    Byte* blurred = grey + pixels;
    Byte* sobel = blurred + pixels;
    auto* length = reinterpret_cast<Npp16s*>(sobel + pixels);

    const auto chain = [&] {
        const NppiSize size{width, host.height};
        const Npp32f shares[3] = {0.114F, 0.587F, 0.299F};
        require(nppiColorToGray_8u_C3C1R_Ctx(bgr, 3 * width, grey, width, size, shares, context) ==
                    NPP_SUCCESS,
                "the grey");
        require(nppiFilterBorder_8u_C1R_Ctx(grey, width, size, {0, 0}, blurred, width, size, weights, {5, 5},
                                            {2, 2}, 159, NPP_BORDER_REPLICATE, context) == NPP_SUCCESS,
                "the blur");
        require(nppiGradientVectorSobelBorder_8u16s_C1R_Ctx(
                    blurred, width, size, {0, 0}, nullptr, 0, nullptr, 0, length, 2 * width, nullptr, 0, size,
                    NPP_MASK_SIZE_3_X_3, nppiNormL2, NPP_BORDER_REPLICATE, context) == NPP_SUCCESS,
                "the Sobel");
        require(nppiConvert_16s8u_C1R_Ctx(length, 2 * width, sobel, width, size, context) == NPP_SUCCESS,
                "narrowing");
    };
    report("npp", host, [&] {
        cudaMemcpyAsync(bgr, host.bgr, 3 * pixels, cudaMemcpyHostToDevice);
        chain();
        cudaMemcpyAsync(host.grey, grey, 3 * pixels, cudaMemcpyDeviceToHost);
    });
    report("npp-resident", host, chain);
    cudaFree(bgr);
}

int main()
{
    Npp32s* weights = nullptr;
    require(cudaMalloc(&weights, sizeof classic) == cudaSuccess &&
                cudaMemcpy(weights, classic, sizeof classic, cudaMemcpyHostToDevice) == cudaSuccess,
            "copying the weights");
    for (const auto& size : sizes)
        timeChain(HostPlanes(size[0], size[1]), weights, defaultStreamContext());
    cudaFree(weights);
}
