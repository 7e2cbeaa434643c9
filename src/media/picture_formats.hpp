#pragma once

#include <optional>
#include <string_view>

#include "system/files.hpp"

namespace facedir {

// `other` is whatever OpenCV may decode.
enum class PictureFormat { jpeg, png, netpbm, webp, tiff, heif, raw, other };

constexpr std::size_t kSignatureBytes = 132;

// From the first kSignatureBytes of a file; nothing if they are no picture's.
std::optional<PictureFormat> picture_format(std::string_view start);

bool has_raw_extension(const Path& path);
bool has_picture_extension(const Path& path);

// By its extension or, failing that, its first bytes. Includes formats that cannot be decoded, so
// that they are reported and not passed over.
bool is_picture_file(const Path& path);

}  // namespace facedir
