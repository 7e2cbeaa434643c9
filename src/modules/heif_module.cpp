#include <libheif/heif_cxx.h>

#include <opencv2/imgproc.hpp>

#include "modules/modules.hpp"

namespace facedir {
namespace {

// Since iOS 18, a photo shares its gain map with a tone-mapped twin, which older versions refuse.
bool needs_newer_library(std::string_view bytes, const std::string& complaint) {
  const bool is_old = heif_get_version_number_major() == 1 && heif_get_version_number_minor() < 18;
  return is_old && (bytes.substr(0, 64).find("tmap") != std::string_view::npos ||
                    complaint.find("Too many auxiliary image references") != std::string::npos ||
                    complaint.find("Metadata not correctly assigned") != std::string::npos);
}

// libheif turns the picture upright itself, and the format says to ignore EXIF's orientation.
StoredPicture decode(std::string_view bytes, const ReadOptions& options) try {
  heif::Context context;
  context.read_from_memory_without_copy(bytes.data(), bytes.size());
  heif::ImageHandle handle = context.get_primary_image_handle();
  require_within_limit(handle.get_width(), handle.get_height());
  StoredPicture picture;
  if (options.header_only) return picture;
  const bool has_alpha = handle.has_alpha_channel();
  heif::Image image = handle.decode_image(
      heif_colorspace_RGB, has_alpha ? heif_chroma_interleaved_RGBA : heif_chroma_interleaved_RGB);
  constexpr heif_channel kChannel = heif_channel_interleaved;
  int stride = 0;
  uchar* data = image.get_plane(kChannel, &stride);
  const cv::Mat rgb(image.get_height(kChannel), image.get_width(kChannel),
                    has_alpha ? CV_8UC4 : CV_8UC3, data, stride);
  cv::cvtColor(rgb, picture.pixels, has_alpha ? cv::COLOR_RGBA2BGRA : cv::COLOR_RGB2BGR);
  picture.is_premultiplied =
      heif_image_handle_is_premultiplied_alpha(handle.get_raw_image_handle()) != 0;
  return picture;
} catch (const heif::Error& failure) {
  if (needs_newer_library(bytes, failure.get_message())) {
    throw Error(
        "it is a HEIC picture from iOS 18 or later, which needs libheif 1.18; this system has {}",
        heif_get_version());
  }
  throw Error("the HEIC picture is damaged, cut off or of an unknown kind: {}",
              failure.get_message());
}

}  // namespace

FACEDIR_MODULE PictureModule facedir_module{decode};

}  // namespace facedir
