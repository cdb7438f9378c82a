#include "writers/flo_writer.h"

#include <bit>

namespace kernelcam {

std::string encodeFlo(const ImageView& vectors)
{
    static_assert(std::endian::native == std::endian::little);
    const Layout& layout = vectors.layout;
    const std::array<std::int32_t, 2> size{layout.width, layout.height};
    std::string bytes = "PIEH";
    bytes.reserve(bytes.size() + sizeof size + static_cast<std::size_t>(layout.rowBytes(0)) * layout.height);
    bytes.append(reinterpret_cast<const char*>(size.data()), sizeof size);
    for (int y = 0; y < layout.height; ++y)
        bytes.append(vectors.planes[0].rowOf<char>(y), layout.rowBytes(0));
    return bytes;
}

} // namespace kernelcam
