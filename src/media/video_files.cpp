#include "media/video_files.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <fstream>
#include <set>

#include "media/picture_formats.hpp"

namespace facedir {
namespace {

using PartHeader = std::array<char, 16>;

std::uint64_t big_endian(std::string_view bytes) {
  std::uint64_t value = 0;
  for (const char byte : bytes) value = value << 8U | static_cast<unsigned char>(byte);
  return value;
}

// Each returns the length of the part that starts with `header`, or 0 if it is not stated.
std::uint64_t mp4_length(std::string_view header) {
  const auto is_name = [](char letter) { return letter >= ' ' && letter <= '~'; };
  if (!std::ranges::all_of(header.substr(4, 4), is_name)) return 0;  // a phone's own trailer
  const std::uint64_t length = big_endian(header.substr(0, 4));
  return length == 1 ? big_endian(header.substr(8, 8)) : length;
}

std::uint64_t avi_length(std::string_view header) {
  const std::uint64_t length = big_endian(std::string(header.rend() - 8, header.rend() - 4));
  return header.starts_with("RIFF") && length != 0xffffffffU ? 8 + length : 0;
}

std::uint64_t matroska_length(std::string_view header) {
  const unsigned width = std::countl_zero(static_cast<unsigned char>(header[4])) + 1;
  if (width > 8 || (header[0] != '\x1a' && header[0] != '\x18')) return 0;
  const std::uint64_t unknown = (1ULL << (7 * width)) - 1;
  const std::uint64_t length = big_endian(header.substr(4, width)) & unknown;
  return length == unknown ? 0 : 4 + width + length;
}

}  // namespace

bool has_video_extension(const Path& path) {
  static const std::set<std::string> kExtensions{
      ".mp4",  ".m4v", ".mov",  ".mkv",  ".webm", ".avi", ".mpg",   ".mpeg", ".mts",  ".m2ts",
      ".ts",   ".wmv", ".flv",  ".3gp",  ".ogv",  ".y4m", ".mjpeg", ".mjpg", ".h264", ".264",
      ".h265", ".265", ".hevc", ".mxf",  ".vob",  ".m2v", ".m2t",   ".tod",  ".dv",   ".asf",
      ".3g2",  ".f4v", ".qt",   ".divx", ".ivf",  ".nut", ".rm",    ".rmvb", ".wtv"};
  return kExtensions.contains(lower_extension(path));
}

bool holds_video(InputStream& file) {
  const std::string_view start = file.peek(kSignatureBytes);
  const std::optional<PictureFormat> format = picture_format(start);
  if (!format) return !start.empty() && !has_raw_extension(file.path());
  return format == PictureFormat::jpeg && has_video_extension(file.path());
}

bool is_cut_off_video(const Path& path) {
  if (!is_regular_file(path)) return false;
  const std::uint64_t size = file_size(path);
  std::ifstream file(path, std::ios::binary);
  PartHeader bytes{};
  const std::string_view header(bytes.data(), bytes.size());
  file.read(bytes.data(), bytes.size());
  std::uint64_t (*length_of)(std::string_view) = nullptr;
  if (header.substr(4, 4) == "ftyp") length_of = mp4_length;
  if (header.starts_with("RIFF")) length_of = avi_length;
  if (header.starts_with("\x1a\x45\xdf\xa3")) length_of = matroska_length;
  for (std::uint64_t at = 0; length_of != nullptr && file;) {
    const std::uint64_t length = length_of(header);
    if (length > size - at) return true;
    if (length == 0) break;
    file.seekg(static_cast<std::streamoff>(at += length)).read(bytes.data(), bytes.size());
  }
  return false;
}

}  // namespace facedir
