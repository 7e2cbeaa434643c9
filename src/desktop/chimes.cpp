#include "desktop/chimes.hpp"

#include <array>
#include <cmath>
#include <numbers>

#include "modules/modules.hpp"

namespace facedir {
namespace {

constexpr unsigned kSoundRate = 48000;

std::vector<std::int16_t> samples_of(Chimes::Cue cue) {
  constexpr int kNote = kSoundRate / 8;
  const std::array<std::vector<double>, 4> tunes{
      {{660}, {880, 880}, {523, 659, 784}, {392, 294}}};  // Hz
  std::vector<std::int16_t> samples;
  for (const double pitch : tunes.at(static_cast<std::size_t>(cue))) {
    for (int index = 0; index < kNote; ++index) {
      const double swell = std::sin(std::numbers::pi * index / kNote);
      const double wave = std::sin(2 * std::numbers::pi * pitch * index / kSoundRate);
      samples.push_back(static_cast<std::int16_t>(9000 * swell * wave));
    }
  }
  return samples;
}

}  // namespace

void Chimes::play(Cue cue) {
  if (playing_.valid() && playing_.wait_for(std::chrono::seconds(0)) != std::future_status::ready)
    return;
  playing_ = std::async(std::launch::async, [cue] {
    if (!sound_module().play(samples_of(cue), kSoundRate)) desktop_module().ring_bell();
  });
}

}  // namespace facedir
