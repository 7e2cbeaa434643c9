#include "media/picture_formats.hpp"

#include <algorithm>
#include <set>
#include <vector>

namespace facedir {
namespace {

// In a pattern, '?' is any byte.
bool starts_like(std::string_view bytes, std::string_view pattern) {
  return std::ranges::equal(bytes.substr(0, pattern.size()), pattern,
                            [](char byte, char wanted) { return wanted == '?' || byte == wanted; });
}

}  // namespace

std::optional<PictureFormat> picture_format(std::string_view start) {
  using namespace std::string_view_literals;
  static const std::vector<std::pair<PictureFormat, std::vector<std::string_view>>> kSignatures{
      {PictureFormat::jpeg, {"\xff\xd8\xff"}},
      {PictureFormat::png, {"\x89PNG"}},
      {PictureFormat::webp, {"RIFF????WEBP"}},
      {PictureFormat::raw,
       {"II*\0????CR"sv, "IIRO", "IIRS", "MMOR", "IIU\0"sv, "FUJIFILMCCD", "????ftypcrx ", "FOVb",
        "\0MRM"sv, "II\x1a\0\0\0HEAPCCDR"sv}},
      {PictureFormat::tiff, {"II*\0"sv, "MM\0*"sv, "II+\0"sv, "MM\0+"sv}},
      {PictureFormat::heif, {"????ftyphei", "????ftypmif", "????ftypmsf1", "????ftypavi"}},
      {PictureFormat::other,
       {"BM??????????????\0\0"sv, "\0\0\0\x0cjP  "sv, "\xff\x4f\xff\x51", "\x76\x2f\x31\x01",
        "\x59\xa6\x6a\x95", "#?RADIANCE", "#?RGBE", "\xff\x0a", "\0\0\0\x0cJXL "sv, "GIF8?a"}}};
  for (const auto& [format, patterns] : kSignatures) {
    for (const std::string_view pattern : patterns) {
      if (starts_like(start, pattern)) return format;
    }
  }
  if (start.starts_with('P') && start.find_first_of(" \t\r\n#") == 2) {
    if (start.find_first_of("2356") == 1) return PictureFormat::netpbm;
    if (start.find_first_of("147Ff") == 1) return PictureFormat::other;
  }
  if (start.size() >= kSignatureBytes && start.substr(128, 4) == "DICM")
    return PictureFormat::other;
  return std::nullopt;
}

bool has_raw_extension(const Path& path) {
  static const std::set<std::string> kExtensions{".3fr", ".arw", ".cr2", ".cr3", ".crw", ".dcr",
                                                 ".dng", ".erf", ".iiq", ".kdc", ".mef", ".mos",
                                                 ".mrw", ".nef", ".nrw", ".orf", ".pef", ".raf",
                                                 ".rw2", ".rwl", ".sr2", ".srf", ".srw", ".x3f"};
  return kExtensions.contains(lower_extension(path));
}

bool has_picture_extension(const Path& path) {
  static const std::set<std::string> kExtensions{
      ".jpg", ".jpeg", ".jpe",  ".jfif", ".mpo", ".png", ".webp", ".tif", ".tiff",
      ".bmp", ".heic", ".heif", ".hif",  ".pgm", ".ppm", ".pnm",  ".pbm", ".jp2",
      ".gif", ".avif", ".jxl",  ".psd",  ".svg", ".ico", ".tga",  ".xcf"};
  return kExtensions.contains(lower_extension(path)) || has_raw_extension(path);
}

bool is_picture_file(const Path& path) {
  return has_picture_extension(path) || picture_format(first_bytes(path, kSignatureBytes));
}

}  // namespace facedir
