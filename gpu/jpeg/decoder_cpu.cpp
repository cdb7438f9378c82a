#include "cpu/cpu_runner.h"
#include "jpeg/decoder_steps.h"

namespace kernelcam {

namespace {

struct CpuChunks {
    // The first sweep goes backwards, so each chunk starts from a guess, as it does on a GPU.
    static void settle(const CpuRunner& /*runner*/, const EntropyDecoder& entropy)
    {
        for (int i = 1 - entropy.chunkCount; i < entropy.chunkCount; ++i) {
            const Chunk chunk = entropy.chunkAt(std::abs(i));
            entropy.settle(chunk, entropy.entryOf(chunk));
        }
    }

    static void write(const CpuRunner& /*runner*/, const EntropyDecoder& entropy)
    {
        for (int index = 0; index < entropy.chunkCount; ++index)
            entropy.write(index);
    }
};

} // namespace

std::unique_ptr<BaselineDecoder> makeCpuJpegDecoder()
{
    return std::make_unique<DecoderOn<CpuRunner, CpuChunks>>();
}

} // namespace kernelcam
