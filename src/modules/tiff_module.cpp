#include <tiffio.h>

#include <array>
#include <cstdio>
#include <opencv2/imgproc.hpp>

#include "modules/modules.hpp"

namespace facedir {
namespace {

// A TIFF or BigTIFF file in memory, at its first page.
class TiffFile {
 public:
  explicit TiffFile(std::string_view bytes) : bytes_(bytes) {
    TIFFOpenOptions* options = TIFFOpenOptionsAlloc();
    TIFFOpenOptionsSetErrorHandlerExtR(options, note_error, this);
    TIFFOpenOptionsSetWarningHandlerExtR(
        options, [](TIFF*, void*, const char*, const char*, va_list) { return 1; }, nullptr);
    file_.reset(TIFFClientOpenExt(
        "TIFF", "r", this, read, read, seek, [](thandle_t) { return 0; },
        [](thandle_t self) -> toff_t { return static_cast<TiffFile*>(self)->bytes_.size(); },
        nullptr, nullptr, options));
    TIFFOpenOptionsFree(options);
    require(file_ != nullptr);
  }
  TiffFile(const TiffFile&) = delete;
  TiffFile& operator=(const TiffFile&) = delete;

  TIFF* get() const { return file_.get(); }

  template <typename Value = std::uint16_t>
  Value field(ttag_t tag) const {
    Value value{};
    TIFFGetFieldDefaulted(get(), tag, &value);
    return value;
  }

  void require(bool has_worked) const {
    if (!has_worked)
      throw Error("the TIFF is damaged, cut off or of a rare kind: {}", reason_.data());
  }

 private:
  static int note_error(TIFF* /*file*/, void* self, const char* /*module*/, const char* format,
                        va_list values) {
    auto& reason = static_cast<TiffFile*>(self)->reason_;
    std::vsnprintf(reason.data(), reason.size(), format, values);
    return 1;
  }

  static tmsize_t read(thandle_t handle, void* target, tmsize_t count) {
    TiffFile& self = *static_cast<TiffFile*>(handle);
    if (self.position_ >= self.bytes_.size()) return 0;
    const std::size_t got = self.bytes_.copy(static_cast<char*>(target), count, self.position_);
    self.position_ += got;
    return static_cast<tmsize_t>(got);
  }

  static toff_t seek(thandle_t handle, toff_t offset, int from) {
    TiffFile& self = *static_cast<TiffFile*>(handle);
    if (from != SEEK_SET) offset += from == SEEK_CUR ? self.position_ : self.bytes_.size();
    return self.position_ = offset;
  }

  std::string_view bytes_;
  toff_t position_ = 0;
  std::array<char, 1024> reason_{};
  std::unique_ptr<TIFF, decltype(&TIFFClose)> file_{nullptr, TIFFClose};
};

// Most RAW formats are TIFF files whose first page is a thumbnail.
void require_one_picture(const TiffFile& file) {
  constexpr int kLinearRaw = 34892;
  int pages = 0;
  do {
    const void* version = nullptr;
    const int colours = file.field(TIFFTAG_PHOTOMETRIC);
    const bool is_page = (file.field<std::uint32_t>(TIFFTAG_SUBFILETYPE) &
                          (FILETYPE_REDUCEDIMAGE | FILETYPE_MASK)) == 0;
    std::uint16_t children = 0;
    const toff_t* offsets = nullptr;
    TIFFGetField(file.get(), TIFFTAG_SUBIFD, &children, &offsets);
    if (TIFFGetField(file.get(), TIFFTAG_DNGVERSION, &version) != 0 || colours == PHOTOMETRIC_CFA ||
        colours == kLinearRaw || (pages == 0 && !is_page && children > 0)) {
      refuse_raw();
    }
    if (is_page || pages == 0) ++pages;
  } while (TIFFReadDirectory(file.get()) != 0);
  if (pages > 1)
    throw Error("it is a TIFF file of {} pages; save each as a file of its own", pages);
  file.require(TIFFSetDirectory(file.get(), 0) != 0);
}

// OpenCV's depth for plain grey or RGB samples; nothing for palettes, inks and odd bit counts.
std::optional<int> plain_depth(const TiffFile& file) {
  const int colours = file.field(TIFFTAG_PHOTOMETRIC);
  if (colours != PHOTOMETRIC_MINISBLACK && colours != PHOTOMETRIC_RGB) return std::nullopt;
  const int format = file.field(TIFFTAG_SAMPLEFORMAT);
  const bool is_float = format == SAMPLEFORMAT_IEEEFP;
  const int bits = file.field(TIFFTAG_BITSPERSAMPLE);
  if (bits == 8) return CV_8U;
  if (bits == 16) return is_float ? CV_16F : (format == SAMPLEFORMAT_INT ? CV_16S : CV_16U);
  if (bits == 32 && is_float) return CV_32F;
  if (bits == 32 && format == SAMPLEFORMAT_INT) return CV_32S;
  return bits == 64 && is_float ? std::optional(CV_64F) : std::nullopt;
}

// At their own depth, from strips or tiles, interleaved or in planes. A strip is a wide tile.
void read_samples(const TiffFile& file, cv::Size size, int depth, StoredPicture& picture) {
  TIFF* tiff = file.get();
  std::uint16_t extras = 0;
  const std::uint16_t* kinds = nullptr;
  TIFFGetFieldDefaulted(tiff, TIFFTAG_EXTRASAMPLES, &extras, &kinds);
  const int colours = file.field(TIFFTAG_PHOTOMETRIC) == PHOTOMETRIC_RGB ? 3 : 1;
  const int channels = colours + (extras > 0 && kinds[0] != EXTRASAMPLE_UNSPECIFIED ? 1 : 0);
  const int samples = file.field(TIFFTAG_SAMPLESPERPIXEL);
  if (samples < channels || samples > 8) throw Error("the TIFF has {} samples to a pixel", samples);
  picture.is_premultiplied = extras > 0 && kinds[0] == EXTRASAMPLE_ASSOCALPHA;
  picture.pixels.create(size, CV_MAKETYPE(depth, channels));

  const bool is_tiled = TIFFIsTiled(tiff) != 0;
  const auto side = [&](ttag_t tag) { return std::int64_t{file.field<std::uint32_t>(tag)}; };
  const std::int64_t width = is_tiled ? side(TIFFTAG_TILEWIDTH) : size.width;
  const std::int64_t height = is_tiled
                                  ? side(TIFFTAG_TILELENGTH)
                                  : std::min<std::int64_t>(side(TIFFTAG_ROWSPERSTRIP), size.height);
  require_within_limit(width, height);
  file.require(width > 0 && height > 0);
  const bool is_planar = file.field(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE;
  cv::Mat tile(static_cast<int>(height), static_cast<int>(width),
               CV_MAKETYPE(depth, is_planar ? 1 : samples));
  const auto bytes = static_cast<tmsize_t>(tile.total() * tile.elemSize());
  for (int y = 0; y < size.height; y += tile.rows) {
    for (int x = 0; x < size.width; x += tile.cols) {
      const cv::Rect place = cv::Rect({x, y}, tile.size()) & cv::Rect({}, size);
      for (int channel = 0; channel < channels; ++channel) {
        if (is_planar || channel == 0) {
          file.require(0 < (is_tiled
                                ? TIFFReadEncodedTile(tiff, TIFFComputeTile(tiff, x, y, 0, channel),
                                                      tile.data, bytes)
                                : TIFFReadEncodedStrip(tiff, TIFFComputeStrip(tiff, y, channel),
                                                       tile.data, bytes)));
        }
        const int in_bgr = channel < colours ? colours - 1 - channel : channel;
        cv::mixChannels(tile({{}, place.size()}), picture.pixels(place),
                        std::vector{is_planar ? 0 : channel, in_bgr});
      }
    }
  }
}

// By libtiff's own conversion. Asked for the file's orientation, it leaves the rows as they are.
void read_converted(const TiffFile& file, cv::Size size, StoredPicture& picture) {
  cv::Mat rgba(size, CV_8UC4);
  file.require(TIFFReadRGBAImageOriented(file.get(), size.width, size.height,
                                         rgba.ptr<std::uint32_t>(), picture.orientation, 1) != 0);
  cv::cvtColor(rgba, picture.pixels, cv::COLOR_RGBA2BGRA);
  picture.is_premultiplied = true;
}

StoredPicture decode(std::string_view bytes, const ReadOptions& options) {
  const TiffFile file(bytes);
  const auto width = file.field<std::uint32_t>(TIFFTAG_IMAGEWIDTH);
  const auto height = file.field<std::uint32_t>(TIFFTAG_IMAGELENGTH);
  require_within_limit(width, height);
  require_one_picture(file);
  if (width == 0 || height == 0) throw Error("the picture has no pixels");
  StoredPicture picture{.orientation = file.field(TIFFTAG_ORIENTATION)};
  if (options.header_only) return picture;
  const cv::Size size(static_cast<int>(width), static_cast<int>(height));
  const std::optional<int> depth = plain_depth(file);
  depth ? read_samples(file, size, *depth, picture) : read_converted(file, size, picture);
  return picture;
}

}  // namespace

FACEDIR_MODULE PictureModule facedir_module{decode};

}  // namespace facedir
