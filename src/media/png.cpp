#include <png.h>

#include <bit>
#include <csetjmp>

#include "media/decoder.hpp"

namespace facedir {
namespace {

class PngReader {
 public:
  explicit PngReader(std::string_view bytes) : bytes_(bytes) {}
  PngReader(const PngReader&) = delete;
  PngReader& operator=(const PngReader&) = delete;
  ~PngReader() { png_destroy_read_struct(&file_, &info_, nullptr); }

  StoredPicture read(const ReadOptions& options) {
    if (info_ == nullptr) throw std::bad_alloc();
    guarded([&] {
      png_set_read_fn(file_, this, supply);
      png_set_user_limits(file_, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
      png_read_info(file_, info_);
    });
    const auto width = static_cast<int>(png_get_image_width(file_, info_));
    const auto height = static_cast<int>(png_get_image_height(file_, info_));
    require_within_limit(width, height);
    StoredPicture picture;
    if (options.header_only) return picture;
    int passes = 1;
    guarded([&] {
      png_set_expand(file_);  // palettes, low depths, and a transparent colour
      png_set_bgr(file_);
      if (std::endian::native == std::endian::little) png_set_swap(file_);
      passes = png_set_interlace_handling(file_);
      png_read_update_info(file_, info_);
    });
    const int depth = png_get_bit_depth(file_, info_) == 16 ? CV_16U : CV_8U;
    picture.pixels.create(height, width, CV_MAKETYPE(depth, png_get_channels(file_, info_)));
    guarded([&] {
      for (int pass = 0; pass < passes; ++pass) {
        for (int y = 0; y < height; ++y) png_read_row(file_, picture.pixels.ptr(y), nullptr);
      }
      png_read_end(file_, info_);  // EXIF may come last
    });
    png_uint_32 size = 0;
    png_bytep exif = nullptr;
    if (png_get_eXIf_1(file_, info_, &size, &exif) != 0) picture.exif.assign(exif, exif + size);
    picture.length = taken_;
    return picture;
  }

 private:
  // libpng leaves by a long jump, so `calls` must make nothing that has a destructor.
  template <typename Calls>
  void guarded(const Calls& calls) {
    if (setjmp(png_jmpbuf(file_)) == 0) return calls();
    if (taken_ > bytes_.size()) throw Error("the file is cut off");
    throw Error("the PNG is damaged: {}", reason_);
  }

  static void give_up(png_structp file, const char* reason) {
    static_cast<PngReader*>(png_get_error_ptr(file))->reason_ = reason;
    png_longjmp(file, 1);
  }

  static void supply(png_structp file, png_bytep target, std::size_t count) {
    PngReader& reader = *static_cast<PngReader*>(png_get_io_ptr(file));
    reader.taken_ += count;
    if (reader.taken_ > reader.bytes_.size()) png_longjmp(file, 1);
    reader.bytes_.copy(reinterpret_cast<char*>(target), count, reader.taken_ - count);
  }

  std::string_view bytes_;
  std::size_t taken_ = 0;
  std::string reason_;
  // Its warnings are about chunks that hold no pixels.
  png_structp file_ = png_create_read_struct(PNG_LIBPNG_VER_STRING, this, give_up,
                                             [](png_structp /*file*/, const char* /*warning*/) {});
  png_infop info_ = png_create_info_struct(file_);
};

}  // namespace

StoredPicture decode_png(std::string_view bytes, const ReadOptions& options) {
  return PngReader(bytes).read(options);
}

}  // namespace facedir
