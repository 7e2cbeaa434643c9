#include "data/fingerprint.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "base/checksum.hpp"
#include "data/cmu.hpp"

namespace facedir {

std::uint64_t fingerprint(const Path& path, std::string_view bytes, const Picture& picture,
                          std::string_view scheme) {
  const auto name = parse_cmu_name(path);
  if (name) return checksum(name->picture());
  if (scheme == "size-crc32") return std::uint64_t{bytes.size()} << 32U | checksum(bytes);

  constexpr int kEnoughPixels = 512;
  const bool is_at_hand = picture.reduction == 1 &&
                          std::max(picture.pixels.cols, picture.pixels.rows) < 2 * kEnoughPixels;
  const cv::Mat pixels =
      is_at_hand ? picture.pixels : decode_picture(bytes, path, {kEnoughPixels}).pixels;
  std::uint64_t hash = 0;
  for (int y = 0; y < pixels.rows; ++y)
    hash = XXH3_64bits_withSeed(pixels.ptr(y), pixels.cols, hash);
  return hash;
}

}  // namespace facedir
