#include "cpu/cpu_runner.h"
#include "filters/code/code_pass.h"

namespace kernelcam {
namespace {

struct CpuExchange {
    static KernelTarget open(std::size_t pictureBytes) { return {"", {-1, pictureBytes, false, {}}}; }

    static void put(const Job& /*job*/, const KernelHost& host, std::size_t place, const ImageView& image)
    {
        copyPixels(image, {image.layout,
                           {Plane{host.pictures() + place * host.pictureBytes(), image.layout.rowBytes(0)}}});
    }

    static void flush(const Job& /*job*/) {}
    static std::uint8_t* result(const Job& /*job*/, const KernelHost& host, const Layout& /*layout*/)
    {
        return host.pictures();
    }
};

} // namespace

std::unique_ptr<Pass> makeCpuCode()
{
    return std::make_unique<CodePass<CpuRunner, CpuExchange>>();
}

std::unique_ptr<Pass> makeCpuCodeCheck()
{
    return std::make_unique<CodeCheckPass<CpuRunner>>();
}

} // namespace kernelcam
