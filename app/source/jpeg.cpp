#include "source/jpeg.h"

#include <algorithm>
#include <csetjmp>
#include <cstdio>
#include <fmt/format.h>

// This header needs <cstdio> first.
#include <jpeglib.h>

#include <jerror.h>

namespace kernelcam {
namespace {

CorruptFrame damagedJpeg(std::string_view reason)
{
    return CorruptFrame{fmt::format("A damaged JPEG frame was skipped: {}.", reason)};
}

// These warnings are about a header, and every pixel is still decoded. Each of libjpeg's other warnings means
// that data is missing or wrong.
bool isHarmless(int warning)
{
    switch (warning) {
    case JWRN_EXTRANEOUS_DATA: // Many webcams pad between segments.
    case JWRN_JFIF_MAJOR:
    case JWRN_BOGUS_ICC:
    case JWRN_NOT_SEQUENTIAL: // Some webcams write zeros in the fields that only a progressive scan uses.
    case JWRN_ADOBE_XFORM:    // The colours are then taken as YCbCr, as they are without that segment.
        return true;
    default: return false;
    }
}

} // namespace

JpegExtent extentOfJpeg(std::string_view bytes)
{
    // The segments before the picture are stepped over, as a thumbnail has the same marks.
    const auto byteAt = [&](std::size_t at) { return static_cast<std::uint8_t>(bytes[at]); };
    std::size_t at = 2;
    while (at + 4 <= bytes.size() && bytes[at] == '\xFF' && bytes[at + 1] != '\xDA')
        at += bytes[at + 1] == '\xFF' ? 1 : 2 + (byteAt(at + 2) << 8 | byteAt(at + 3));
    if (at + 4 > bytes.size())
        return {JpegExtent::Kind::Unfinished};

    const std::size_t end = bytes.find("\xFF\xD9", at);
    if (bytes.substr(0, end).find(jpegStart, at) != std::string_view::npos)
        return {JpegExtent::Kind::Broken};
    return end == std::string_view::npos ? JpegExtent{JpegExtent::Kind::Unfinished}
                                         : JpegExtent{JpegExtent::Kind::Whole, end + 2};
}

// OpenCV returns a picture however much of the data is missing, and TurboJPEG reports only the first warning,
// which is often a harmless one. libjpeg's own interface reports them all.
struct JpegDecoder::State {
    jpeg_decompress_struct codec{};
    jpeg_error_mgr errors{};
    jpeg_progress_mgr progress{};
    std::jmp_buf escape{};
    std::string damage;

    State()
    {
        codec.err = jpeg_std_error(&errors);
        codec.client_data = this;
        errors.emit_message = [](j_common_ptr common, int level) {
            if (level < 0 && !isHarmless(common->err->msg_code))
                of(common).noteMessage();
        };
        errors.error_exit = [](j_common_ptr common) {
            of(common).noteMessage();
            std::longjmp(of(common).escape, 1);
        };
        // A small progressive file can otherwise take hours.
        progress.progress_monitor = [](j_common_ptr common) {
            constexpr int mostScans = 500;
            if (of(common).codec.input_scan_number > mostScans)
                ERREXIT(common, JERR_BAD_PROGRESSION);
        };
    }
    State(const State&) = delete;
    State& operator=(const State&) = delete;
    ~State() { jpeg_destroy_decompress(&codec); }

    static State& of(j_common_ptr common) { return *static_cast<State*>(common->client_data); }

    void noteMessage()
    {
        std::array<char, JMSG_LENGTH_MAX> text{};
        errors.format_message(reinterpret_cast<j_common_ptr>(&codec), text.data());
        if (damage.empty())
            damage = text.data();
    }

    // libjpeg leaves by a jump when it fails, so `calls` must hold nothing that has a destructor.
    template <typename Calls> void attempt(Calls calls)
    {
        if (setjmp(escape) != 0)
            throw damagedJpeg(damage);
        calls();
    }
};

JpegDecoder::JpegDecoder(std::span<const std::uint8_t> jpeg) : state_(std::make_unique<State>())
{
    jpeg_decompress_struct& codec = state_->codec;
    state_->attempt([&] {
        jpeg_create_decompress(&codec);
        codec.progress = &state_->progress;
        jpeg_mem_src(&codec, jpeg.data(), jpeg.size());
        jpeg_save_markers(&codec, JPEG_APP0 + 2, 0xFFFF);
        jpeg_read_header(&codec, TRUE);
    });
}

JpegDecoder::~JpegDecoder() = default;

Size JpegDecoder::size() const
{
    return {static_cast<int>(state_->codec.image_width), static_cast<int>(state_->codec.image_height)};
}

int JpegDecoder::channels() const
{
    return state_->codec.num_components;
}

std::string JpegDecoder::profile() const
{
    JOCTET* bytes = nullptr;
    unsigned size = 0;
    state_->attempt([&] { jpeg_read_icc_profile(&state_->codec, &bytes, &size); });
    const std::unique_ptr<JOCTET, decltype(&std::free)> owner(bytes, std::free);
    return {bytes, bytes + size};
}

void JpegDecoder::decodeTo(const Plane& pixels, int channels)
{
    jpeg_decompress_struct& codec = state_->codec;
    codec.out_color_space = channels == 1 ? JCS_GRAYSCALE : channels == 4 ? JCS_CMYK : JCS_EXT_BGR;
    std::vector<JSAMPROW> rows(codec.image_height);
    for (std::size_t y = 0; y < rows.size(); ++y)
        rows[y] = pixels.data + y * pixels.pitch;
    state_->attempt([&] {
        jpeg_start_decompress(&codec);
        while (codec.output_scanline < codec.output_height)
            jpeg_read_scanlines(&codec, &rows[codec.output_scanline],
                                codec.output_height - codec.output_scanline);
        jpeg_finish_decompress(&codec);
    });
}

const std::string& JpegDecoder::damage() const
{
    return state_->damage;
}

Image imageOfJpeg(JpegBytes jpeg)
{
    const auto [width, height] = JpegDecoder(*jpeg).size();
    if (std::max(width, height) > maxFrameSide)
        throw damagedJpeg("its size is past the limit");
    return {{{width, height, PixelFormat::Bgr}}, nullptr, std::move(jpeg)};
}

Frame frameOfJpeg(std::vector<std::uint8_t> jpeg)
{
    return {imageOfJpeg(std::make_shared<std::vector<std::uint8_t>>(std::move(jpeg)))};
}

Image decodeJpeg(const Image& compressed, const ImagePool& pool)
{
    JpegDecoder decoder(*compressed.jpeg);
    Image image = pool.acquire(compressed.layout);
    decoder.decodeTo(image.planes[0], 3);
    if (!decoder.damage().empty())
        throw damagedJpeg(decoder.damage());
    image.jpeg = compressed.jpeg;
    return image;
}

Image encodeAsWebcam(const ImageView& bgr)
{
    jpeg_compress_struct codec{};
    jpeg_error_mgr errors{};
    codec.err = jpeg_std_error(&errors);
    jpeg_create_compress(&codec);
    unsigned char* bytes = nullptr;
    unsigned long length = 0;
    jpeg_mem_dest(&codec, &bytes, &length);
    codec.image_width = bgr.layout.width;
    codec.image_height = bgr.layout.height;
    codec.input_components = 3;
    codec.in_color_space = JCS_EXT_BGR;
    jpeg_set_defaults(&codec);
    jpeg_set_quality(&codec, 80, TRUE);
    codec.comp_info[0].v_samp_factor = 1;
    jpeg_start_compress(&codec, TRUE);
    for (int y = 0; y < bgr.layout.height; ++y) {
        JSAMPROW row = bgr.planes[0].row(y);
        jpeg_write_scanlines(&codec, &row, 1);
    }
    jpeg_finish_compress(&codec);
    jpeg_destroy_compress(&codec);
    const std::unique_ptr<unsigned char, decltype(&std::free)> owned(bytes, &std::free);
    return frameOfJpeg({bytes, bytes + length}).image;
}

} // namespace kernelcam
