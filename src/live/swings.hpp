#pragma once

#include <deque>
#include <optional>
#include <vector>

namespace facedir {

// Finds the swings of a head to and fro on one axis, at 1 to 4 Hz.
class SwingCounter {
 public:
  // Two measures of one angle, in degrees. An opening mouth fools the first, and leaning the
  // second.
  struct Sample {
    double time = 0;
    float pose = 0;
    float flow = 0;

    float angle() const { return (pose + flow) / 2; }
  };

  // The latest swings that follow each other in time, while another may still follow.
  struct Run {
    int swings = 0;
    double start = 0;
    double end = 0;
    float size = 0;           // degrees, the mean of the last three
    bool is_turning = false;  // both measures show those
  };

  std::optional<Run> update(const Sample& sample);

 private:
  struct Swing {
    Sample from;
    Sample to;
    double start;  // when it had gone 15%, 50% and 85% of its way
    double middle;
    double end;
  };

  std::vector<Swing> swings() const;
  Swing swing_between(std::size_t from, std::size_t to) const;

  std::deque<Sample> samples_;
};

}  // namespace facedir
