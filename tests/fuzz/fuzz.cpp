#include <cstring>
#include <fstream>

#include "base/checksum.hpp"
#include "base/error.hpp"
#include "base/passwords.hpp"
#include "data/listed_paths.hpp"
#include "data/table.hpp"
#include "face/recogniser.hpp"
#include "media/opencv_bridge.hpp"
#include "media/picture.hpp"
#include "media/video_files.hpp"

// libFuzzer's entry to the parsers that this project wrote; $FACEDIR_FUZZ picks one. Anything but
// a result or an Error is a fault.

namespace facedir {
namespace {

void fuzz_picture(const std::string& bytes) {
  const auto format = picture_format(bytes);
  if (format == PictureFormat::netpbm || format == PictureFormat::jpeg ||
      format == PictureFormat::png) {
    for (std::string_view rest = bytes; picture_format(rest) == format;)
      take_picture(rest, "fuzz", {8});
    return;
  }
  std::ofstream("fuzz.mp4", std::ios::binary) << bytes;
  is_cut_off_video("fuzz.mp4");
}

// Odd lengths are lists and even ones tables.
void fuzz_text(const std::string& bytes) {
  without_passwords(bytes);
  if (bytes.size() % 2 == 0) {
    parse_table(bytes, "table.csv");
    return;
  }
  std::ofstream("fuzz.list", std::ios::binary) << bytes;
  for (ListReader list("fuzz.list"); list.next();) continue;
}

// The checksum is mended first, or no change would get past it.
void fuzz_model(std::string bytes) {
  std::uint32_t sum = 0;
  if (bytes.size() > sizeof sum) {
    sum = checksum(std::string_view(bytes).substr(0, bytes.size() - sizeof sum));
    std::memcpy(&bytes[bytes.size() - sizeof sum], &sum, sizeof sum);
  }
  const Model model = parse_model(bytes, "fuzz");
  if (model.kind == ModelKind::face_crop) return;  // it would spend its time on the built-in finder
  Recogniser::Scratch scratch;
  Recogniser(model).recognise(view_of(cv::Mat::eye(14, 16, CV_8U) * 200), scratch);
}

}  // namespace
}  // namespace facedir

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) try {
  static const std::string target = std::getenv("FACEDIR_FUZZ");
  if (target == "picture") facedir::fuzz_picture({data, size});
  if (target == "text") facedir::fuzz_text({data, size});
  if (target == "model") facedir::fuzz_model({data, size});
  return 0;
} catch (const facedir::Error&) {
  return 0;
}
