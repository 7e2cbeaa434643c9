#include <algorithm>
#include <charconv>
#include <opencv2/imgproc.hpp>
#include <vector>

#include "base/error.hpp"
#include "media/decoder.hpp"

namespace facedir {
namespace {

bool is_blank(char letter) { return letter == ' ' || (letter >= '\t' && letter <= '\r'); }

void skip_comment(std::string_view& text) {
  if (text.starts_with('#')) text.remove_prefix(std::min(text.find_first_of("\r\n"), text.size()));
}

int take_number(std::string_view& text) {
  for (skip_comment(text); !text.empty() && is_blank(text.front()); skip_comment(text)) {
    text.remove_prefix(1);
  }
  if (text.empty()) throw Error("the file is cut off");
  int number = 0;
  const auto [end, fault] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (fault != std::errc() || number < 0) throw Error("the PGM file has a malformed number");
  text.remove_prefix(end - text.data());
  return number;
}

}  // namespace

StoredPicture decode_netpbm(std::string_view bytes, const ReadOptions& options) {
  const char* start = bytes.data();
  const bool is_binary = bytes[1] >= '5';
  const int channels = bytes[1] == '3' || bytes[1] == '6' ? 3 : 1;
  bytes.remove_prefix(2);
  const int width = take_number(bytes);
  const int height = take_number(bytes);
  require_within_limit(width, height);
  if (options.header_only) return {};
  const int maxval = take_number(bytes);
  if (width == 0 || height == 0) throw Error("the picture has no pixels");
  if (maxval == 0 || maxval > 65535) throw Error("the PGM maxval {} is not 1 to 65535", maxval);

  const std::size_t samples = static_cast<std::size_t>(width) * height * channels;
  const std::size_t sample_bytes = is_binary && maxval < 256 ? 1 : 2;  // ASCII needs at least 2
  skip_comment(bytes);
  if (bytes.size() < samples * sample_bytes + (is_binary ? 1 : 0)) {
    throw Error("the file is cut off");
  }
  // One blank ends the header, but Windows programs write two.
  const bool has_crlf = bytes.starts_with("\r\n") && bytes.size() == samples * sample_bytes + 2;
  bytes.remove_prefix(has_crlf ? 2 : 1);

  std::vector<uchar> levels(maxval + 1);
  for (int value = 0; value <= maxval; ++value) levels[value] = (value * 255 + maxval / 2) / maxval;
  cv::Mat pixels(height, width, CV_8UC(channels));
  const auto* raw = reinterpret_cast<const uchar*>(bytes.data());
  for (std::size_t index = 0; index < samples; ++index) {
    int value = 0;
    if (is_binary) {
      value = sample_bytes == 1 ? raw[index] : raw[2 * index] * 256 + raw[2 * index + 1];
    } else {
      value = take_number(bytes);
    }
    if (value > maxval) throw Error("the pixel value {} is above the maxval {}", value, maxval);
    pixels.data[index] = levels[value];
  }
  if (channels == 3) cv::cvtColor(pixels, pixels, cv::COLOR_RGB2BGR);
  if (is_binary) bytes.remove_prefix(samples * sample_bytes);
  return {.pixels = pixels, .length = static_cast<std::size_t>(bytes.data() - start)};
}

}  // namespace facedir
