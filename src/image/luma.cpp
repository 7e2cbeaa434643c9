#include "image/luma.hpp"

#include <algorithm>
#include <utility>

#include "nn/instructions.hpp"

namespace facedir {
namespace {

constexpr int kRedShare = 9798;
constexpr int kGreenShare = 19235;
constexpr int kBlueShare = 3735;
constexpr int kHalf = 1 << 14;

// From pixels of three bytes, which start at word `kFirst`, to one pixel in each word. Words move
// first and then bytes, because bytes can cheaply move only within their own sixteen.
template <int kFirst, typename Ints, std::size_t... kWord, std::size_t... kByte>
FACEDIR_INLINE void spread(Ints& words, std::index_sequence<kWord...> /*words*/,
                           std::index_sequence<kByte...> /*bytes*/) {
  using Bytes = typename VectorOf<std::uint8_t, sizeof(Ints)>::Type;
  const auto bytes = (Bytes)__builtin_shufflevector(
      words, words, (kFirst + kWord / 4 * 3 + kWord % 4) % sizeof...(kWord)...);
  words = (Ints)__builtin_shufflevector(bytes, bytes, kByte - kByte % 16 / 4 ...);
}

// `width` is at least two vectors.
template <typename Isa, int kChannels, int kRed>
FACEDIR_INLINE void convert_vectors(const std::uint8_t* pixels, int width, std::uint8_t* grey) {
  using Ints = typename Isa::Ints;
  constexpr int kLanes = Isa::kLanes;
  constexpr int kOuterShares = kRedShare << 8 * kRed | kBlueShare << 8 * (2 - kRed);
  constexpr std::make_index_sequence<kLanes> kWords;
  constexpr std::make_index_sequence<sizeof(Ints)> kBytes;
  for (int next = 0; next < width; next += kLanes) {
    const int x = std::min(next, width - kLanes);
    // A vector may be longer than its pixels, so all but the first end where those do.
    Ints words = load<Ints>(x == 0 ? pixels : pixels + kChannels * (x + kLanes) - sizeof(Ints));
    if (kChannels == 3 && x == 0) spread<0>(words, kWords, kBytes);
    if (kChannels == 3 && x > 0) spread<kLanes / 4>(words, kWords, kBytes);
    Ints sums = Ints{} + kHalf;
    Instructions<Isa>::dot(std::int16_t{}, sums, kOuterShares, words & 0xff00ff);
    Instructions<Isa>::dot(std::int16_t{}, sums, kGreenShare, words >> 8 & 0xff);
    Instructions<Isa>::narrow(grey + x, sums >> 15);
  }
}

// Compilers take three channels apart badly in wide vectors, and well enough in narrow ones.
template <int kChannels, int kRed>
void convert(const std::uint8_t* pixels, int width, std::uint8_t* grey) {
  vectorised([=]<typename Isa>(Isa /*isa*/) {
    if constexpr (Isa::kLanes > 4) {
      if (width >= 2 * Isa::kLanes)
        return convert_vectors<Isa, kChannels, kRed>(pixels, width, grey);
    }
    each_index(width, [=](auto x) {
      const std::uint8_t* pixel = pixels + x * kChannels;
      grey[x] = (kRedShare * pixel[kRed] + kGreenShare * pixel[1] + kBlueShare * pixel[2 - kRed] +
                 kHalf) >>
                15;
    });
  });
}

// Rounded, in 16-bit steps: several times as fast as floats.
void expand_range(const std::uint8_t* luma, int width, std::uint8_t* grey) {
  vectorised_loop(width, [=](auto x) {
    const std::uint8_t above = luma[x] > kLumaBlack ? luma[x] : kLumaBlack;
    const auto level =  // 3 too high
        static_cast<std::uint16_t>((above < kLumaWhite ? above : kLumaWhite) - kLumaBlack + 3);
    grey[x] = static_cast<std::uint8_t>(level - 3 + (level * 10775U >> 16U));
  });
}

}  // namespace

void make_grey(const std::uint8_t* pixels, PixelFormat format, int width, std::uint8_t* grey) {
  if (format == PixelFormat::grey) std::copy_n(pixels, width, grey);
  if (format == PixelFormat::luma) expand_range(pixels, width, grey);
  if (format == PixelFormat::rgb) convert<3, 0>(pixels, width, grey);
  if (format == PixelFormat::bgr) convert<3, 2>(pixels, width, grey);
  if (format == PixelFormat::rgba) convert<4, 0>(pixels, width, grey);
  if (format == PixelFormat::bgra) convert<4, 2>(pixels, width, grey);
}

}  // namespace facedir
