#pragma once

#include <future>

namespace facedir {

// Short sounds for a user who is looking away. Without a sound device, the display's bell rings.
class Chimes {
 public:
  enum class Cue { move, hold, rising, falling };

  // Returns at once. A cue is dropped while the one before still sounds.
  void play(Cue cue);

 private:
  std::future<void> playing_;
};

}  // namespace facedir
