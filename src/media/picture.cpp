#include "media/picture.hpp"

#include <libexif/exif-data.h>

#include <algorithm>
#include <boost/interprocess/file_mapping.hpp>
#include <boost/interprocess/mapped_region.hpp>
#include <memory>
#include <opencv2/imgproc.hpp>

#include "base/error.hpp"
#include "media/orientation.hpp"
#include "modules/modules.hpp"

namespace facedir {
namespace {

using namespace std::string_view_literals;

// The tag's value. JPEG puts a name before the data, and the other formats may.
int exif_orientation(std::string exif) {
  constexpr std::string_view kName = "Exif\0\0"sv;
  if (!exif.starts_with("Exif")) exif.insert(0, kName);
  const std::unique_ptr<ExifData, decltype(&exif_data_unref)> data(exif_data_new(),
                                                                   exif_data_unref);
  if (!data) throw std::bad_alloc();
  exif_data_unset_option(data.get(), EXIF_DATA_OPTION_FOLLOW_SPECIFICATION);
  exif_data_load_data(data.get(), reinterpret_cast<const uchar*>(exif.data()), exif.size());
  const ExifEntry* entry = exif_content_get_entry(data->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION);
  const ExifByteOrder order = exif_data_get_byte_order(data.get());
  if (entry == nullptr || entry->size < 2) return 1;
  const bool is_long = entry->format == EXIF_FORMAT_LONG;
  return is_long ? static_cast<int>(exif_get_long(entry->data, order))
                 : exif_get_short(entry->data, order);
}

PictureDecoder decoder_for(std::string_view bytes, const Path& name) {
  if (bytes.empty()) throw Error("the file is empty");
  switch (picture_format(bytes.substr(0, kSignatureBytes)).value_or(PictureFormat::other)) {
    case PictureFormat::jpeg:
      return decode_jpeg;
    case PictureFormat::png:
      return decode_png;
    case PictureFormat::netpbm:
      return decode_netpbm;
    case PictureFormat::webp:
      return module_table<PictureModule>("webp").decode;
    case PictureFormat::heif:
      return module_table<PictureModule>("heif").decode;
    case PictureFormat::tiff:
      if (has_raw_extension(name)) refuse_raw();
      return module_table<PictureModule>("tiff").decode;
    case PictureFormat::raw:
      refuse_raw();
    case PictureFormat::other:
      break;
  }
  if (has_raw_extension(name)) refuse_raw();
  return module_table<PictureModule>("imgcodecs").decode;
}

// Runs `work`, and puts the file's name before whatever goes wrong.
template <typename Work>
auto reading(const Path& name, const Work& work) try {
  return work();
} catch (const cv::Exception& failure) {
  throw Error("cannot read {}: decoding failed: {}", name.string(), failure.err);
} catch (const std::exception& failure) {
  throw Error("cannot read {}: {}", name.string(), failure.what());
}

Picture as_shown(const StoredPicture& stored, bool in_colour) {
  cv::Mat pixels = on_white(stored.pixels, stored.is_premultiplied);
  if (!in_colour) pixels = to_grey(pixels);
  if (in_colour && pixels.channels() == 1) cv::cvtColor(pixels, pixels, cv::COLOR_GRAY2BGR);
  const int tag = stored.exif.empty() ? stored.orientation : exif_orientation(stored.exif);
  return {Orientation::from_tag(tag).apply(pixels), static_cast<float>(stored.reduction)};
}

// Phones append other data to a picture. Within that, only a long signature can be trusted.
std::string_view next_picture(std::string_view bytes, std::size_t length) {
  const auto from = [&](std::size_t at) { return bytes.substr(std::min(at, bytes.size())); };
  bytes = from(length);
  if (const auto rest = from(bytes.find_first_not_of(" \r\n"));
      picture_format(rest.substr(0, kSignatureBytes))) {
    return rest;
  }
  std::size_t at = bytes.find("\xff\xd8\xff");
  while (at != std::string_view::npos && !from(at + 6).starts_with("JFIF") &&
         !from(at + 6).starts_with("Exif")) {
    at = bytes.find("\xff\xd8\xff", at + 1);
  }
  return from(std::min(at, bytes.find("\x89PNG\r\n\x1a\n")));
}

// Through a mapping, so that a picture past the limit is refused without being read.
void check_in_place(const Path& path) {
  namespace mapping = boost::interprocess;
  const mapping::file_mapping file(path.c_str(), mapping::read_only);
  const mapping::mapped_region region(file, mapping::read_only);
  const std::string_view bytes(static_cast<const char*>(region.get_address()), region.get_size());
  decoder_for(bytes, path)(bytes, {.header_only = true});
}

}  // namespace

std::string read_picture_file(InputStream& file) {
  constexpr std::uint64_t kLargeFile = 64U << 20U;
  const std::uint64_t size = file.size().value_or(0);
  if (size > kLargeFile && file.path() != "-")
    reading(file.path(), [&] { check_in_place(file.path()); });
  return file.read_all(file.size() ? kMaxPictureMegabytes : kMaxPipedMegabytes);
}

std::string read_picture_file(const Path& path) {
  InputStream file(path);
  return read_picture_file(file);
}

Picture decode_picture(std::string_view bytes, const Path& name, const ReadOptions& options) {
  return reading(
      name, [&] { return as_shown(decoder_for(bytes, name)(bytes, options), options.colour); });
}

Picture take_picture(std::string_view& bytes, const Path& name, const ReadOptions& options) {
  return reading(name, [&] {
    const StoredPicture stored = decoder_for(bytes, name)(bytes, options);
    bytes = next_picture(bytes, stored.length);
    for (int skipped = 0; skipped < stored.companions && !bytes.empty(); ++skipped) {
      bytes = next_picture(bytes, decode_jpeg(bytes, {.enough_pixels = 1}).length);
    }
    return as_shown(stored, options.colour);
  });
}

Picture read_picture(const Path& path, const ReadOptions& options) {
  return decode_picture(read_picture_file(path), path, options);
}

std::string encode_picture(const cv::Mat& pixels, const std::string& extension, int quality) {
  return module_table<PictureModule>("imgcodecs").encode(pixels, extension, quality);
}

}  // namespace facedir
