// The yardstick for decoding: nvJPEG's GPU back end, which is the best one that ordinary cards have.
//     nvcc -O2 tests/bench/nvjpeg.cu -lnvjpeg -o nvjpeg && ./nvjpeg FILE.jpg
// It prints the median microseconds, by the wall clock, from a JPEG in host memory to BGR on the device.
#include <nvjpeg.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <iterator>
#include <vector>

static void require(int status, const char* doing)
{
    if (status != 0) {
        std::fprintf(stderr, "Failed with status %d in %s.\n", status, doing);
        std::exit(1);
    }
}

int main(int argc, char** argv)
{
    require(argc != 2, "reading the command line, which must name one JPEG");
    std::ifstream file(argv[1], std::ios::binary);
    const std::vector<unsigned char> jpeg(std::istreambuf_iterator<char>(file), {});

    nvjpegHandle_t library;
    nvjpegJpegDecoder_t decoder;
    nvjpegJpegState_t state;
    nvjpegJpegStream_t parsed;
    nvjpegDecodeParams_t options;
    nvjpegBufferPinned_t pinned;
    nvjpegBufferDevice_t scratch;
    require(nvjpegCreateSimple(&library) ||
                nvjpegDecoderCreate(library, NVJPEG_BACKEND_GPU_HYBRID, &decoder) ||
                nvjpegDecoderStateCreate(library, decoder, &state) ||
                nvjpegJpegStreamCreate(library, &parsed) || nvjpegDecodeParamsCreate(library, &options) ||
                nvjpegDecodeParamsSetOutputFormat(options, NVJPEG_OUTPUT_BGRI) ||
                nvjpegBufferPinnedCreate(library, nullptr, &pinned) ||
                nvjpegBufferDeviceCreate(library, nullptr, &scratch) ||
                nvjpegStateAttachPinnedBuffer(state, pinned) || nvjpegStateAttachDeviceBuffer(state, scratch),
            "starting");

    unsigned width = 0;
    unsigned height = 0;
    require(nvjpegJpegStreamParse(library, jpeg.data(), jpeg.size(), 0, 0, parsed) ||
                nvjpegJpegStreamGetFrameDimensions(parsed, &width, &height),
            "reading the JPEG");
    nvjpegImage_t bgr{{}, {3 * width}};
    require(cudaMalloc(&bgr.channel[0], 3 * width * height), "allocating");

    std::vector<double> us(100);
    for (double& time : us) {
        const auto start = std::chrono::steady_clock::now();
        require(nvjpegJpegStreamParse(library, jpeg.data(), jpeg.size(), 0, 0, parsed) ||
                    nvjpegDecodeJpeg(library, decoder, state, parsed, &bgr, options, nullptr) ||
                    cudaDeviceSynchronize(),
                "decoding");
        time = std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - start).count();
    }
    std::sort(us.begin(), us.end());
    std::printf("%ux%u, %zu bytes: %.0f us\n", width, height, jpeg.size(), us[us.size() / 2]);
}
