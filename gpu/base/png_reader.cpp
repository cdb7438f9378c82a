#include "base/png_reader.h"

#include <csetjmp>
#include <cstdint>

namespace kernelcam {

PngReader::PngReader(std::string_view bytes)
    : rest_(bytes),
      png_(png_create_read_struct(
          PNG_LIBPNG_VER_STRING, nullptr, [](png_structp png, png_const_charp) { png_longjmp(png, 1); },
          [](png_structp, png_const_charp) {})),
      info_(png_create_info_struct(png_))
{
    // libpng's size limit is lifted, because the caller has a lower limit and a better message.
    png_set_user_limits(png_, INT32_MAX, INT32_MAX);
    png_set_read_fn(png_, this, [](png_structp png, png_bytep out, std::size_t count) {
        auto& self = *static_cast<PngReader*>(png_get_io_ptr(png));
        self.ranOut_ = count > self.rest_.size();
        if (self.ranOut_)
            png_error(png, "cut off");
        self.rest_.remove_prefix(self.rest_.copy(reinterpret_cast<char*>(out), count));
    });
}

PngReader::~PngReader()
{
    png_destroy_read_struct(&png_, &info_, nullptr);
}

bool PngReader::attempt(const std::function<void(png_structp, png_infop)>& calls)
{
    if (setjmp(png_jmpbuf(png_)) != 0)
        return false;
    calls(png_, info_);
    return true;
}

} // namespace kernelcam
