#include <algorithm>
#include <array>
#include <csetjmp>
#include <cstdio>
#include <opencv2/imgproc.hpp>

#include "media/decoder.hpp"

// After <cstdio>, and in this order.
// clang-format off
#include <jpeglib.h>
#include <jerror.h>
// clang-format on

namespace facedir {
namespace {

using namespace std::string_view_literals;

class JpegReader {
 public:
  JpegReader() {
    file_.err = jpeg_std_error(&errors_);
    file_.client_data = this;
    errors_.error_exit = give_up;
    errors_.emit_message = on_message;
    jpeg_create_decompress(&file_);
  }
  JpegReader(const JpegReader&) = delete;
  JpegReader& operator=(const JpegReader&) = delete;
  ~JpegReader() { jpeg_destroy_decompress(&file_); }

  StoredPicture read(std::string_view bytes, const ReadOptions& options) {
    guarded([&] {
      jpeg_mem_src(&file_, reinterpret_cast<const uchar*>(bytes.data()), bytes.size());
      jpeg_save_markers(&file_, JPEG_APP0 + 1, 0xffff);
      jpeg_save_markers(&file_, JPEG_APP0 + 2, 256);
      jpeg_read_header(&file_, TRUE);
    });
    is_in_scans_ = true;
    require_within_limit(file_.image_width, file_.image_height);
    StoredPicture picture;
    if (options.header_only) return picture;
    read_markers(picture);
    picture.reduction = choose_output(options);
    guarded([&] { jpeg_start_decompress(&file_); });
    cv::Mat& pixels = picture.pixels;
    pixels.create(static_cast<int>(file_.output_height), static_cast<int>(file_.output_width),
                  CV_8UC(file_.output_components));
    guarded([&] {
      while (file_.output_scanline < file_.output_height) {
        JSAMPROW row = pixels.ptr(static_cast<int>(file_.output_scanline));
        jpeg_read_scanlines(&file_, &row, 1);
      }
    });
    if (has_run_out_ && !has_all_scans()) throw Error("the file is cut off");
    guarded([&] { jpeg_finish_decompress(&file_); });
    if (!has_run_out_) picture.length = bytes.size() - file_.src->bytes_in_buffer;
    if (pixels.channels() == 4) pixels = from_inks(pixels);
    return picture;
  }

 private:
  // libjpeg leaves by a long jump, so `calls` must make nothing that has a destructor.
  template <typename Calls>
  void guarded(const Calls& calls) {
    if (setjmp(exit_) == 0) return calls();
    if (has_run_out_) throw Error("the file is cut off");
    std::array<char, JMSG_LENGTH_MAX> reason{};
    errors_.format_message(reinterpret_cast<j_common_ptr>(&file_), reason.data());
    throw Error("the JPEG is damaged, or of a rare kind: {}", reason.data());
  }

  [[noreturn]] static void give_up(j_common_ptr file) {
    std::longjmp(static_cast<JpegReader*>(file->client_data)->exit_, 1);
  }

  // After a warning about the compressed data, libjpeg would make up the rest of the picture.
  static void on_message(j_common_ptr file, int level) {
    JpegReader& reader = *static_cast<JpegReader*>(file->client_data);
    const int code = file->err->msg_code;
    if (level >= 0 || code == JWRN_NOT_SEQUENTIAL) return;  // many phones get that field wrong
    if (code == JWRN_JPEG_EOF) {
      reader.has_run_out_ = true;  // harmless, if only the end marker is missing
    } else if (reader.is_in_scans_) {
      give_up(file);
    }
  }

  // A file can also end between two scans, where no decoder misses anything.
  bool has_all_scans() const {
    for (int index = 0; index < file_.num_components; ++index) {
      if (file_.comp_info[index].quant_table == nullptr) return false;
      if (file_.progressive_mode != FALSE &&
          std::ranges::count(file_.coef_bits[index], 0) < DCTSIZE2) {
        return false;
      }
    }
    return file_.arith_code == FALSE;  // whose decoder never notices an early end
  }

  void read_markers(StoredPicture& picture) const {
    for (auto* marker = file_.marker_list; marker != nullptr; marker = marker->next) {
      const std::string_view data(reinterpret_cast<const char*>(marker->data), marker->data_length);
      if (picture.exif.empty() && data.starts_with("Exif\0"sv)) picture.exif = data;
      if (!data.starts_with("MPF\0"sv)) continue;
      // The Multi-Picture Format's NumberOfImages field up to its low byte, in either byte order.
      for (const auto field : {"\xb0\x01\0\x04\0\0\0\x01\0\0\0"sv, "\x01\xb0\x04\0\x01\0\0\0"sv}) {
        const std::size_t at = data.substr(0, data.size() - 1).find(field);
        if (at == std::string_view::npos) continue;
        picture.companions = std::max(static_cast<uchar>(data[at + field.size()]) - 1, 0);
      }
    }
  }

  // The decoder skips the colour planes and fine detail if told to. Returns the reduction.
  int choose_output(const ReadOptions& options) {
    const int long_side = static_cast<int>(std::max(file_.image_width, file_.image_height));
    int reduction = 1;
    while (options.enough_pixels > 0 && reduction < 8 &&
           long_side / (2 * reduction) >= options.enough_pixels) {
      reduction *= 2;
    }
    file_.scale_denom = reduction;
    if (file_.num_components != 4)
      file_.out_color_space = options.colour ? JCS_EXT_BGR : JCS_GRAYSCALE;
    return reduction;
  }

  // Adobe's files hold the light that each ink lets through, and others the ink.
  cv::Mat from_inks(cv::Mat& cmyk) const {
    if (file_.saw_Adobe_marker == FALSE) cv::bitwise_not(cmyk, cmyk);
    cv::Mat colour;
    cv::Mat black;
    cv::cvtColor(cmyk, colour, cv::COLOR_RGBA2BGR);
    cv::extractChannel(cmyk, black, 3);
    cv::cvtColor(black, black, cv::COLOR_GRAY2BGR);
    return colour.mul(black, 1 / 255.0);
  }

  jpeg_decompress_struct file_{};
  jpeg_error_mgr errors_{};
  std::jmp_buf exit_{};
  bool is_in_scans_ = false;
  bool has_run_out_ = false;
};

}  // namespace

StoredPicture decode_jpeg(std::string_view bytes, const ReadOptions& options) {
  return JpegReader().read(bytes, options);
}

}  // namespace facedir
