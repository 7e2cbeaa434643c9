#include "support/simulated_user.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <deque>

namespace facedir::test {
namespace {

float least_jerk(float share) {
  share = std::clamp(share, 0.0F, 1.0F);
  return share * share * share * (10 - share * (15 - 6 * share));
}

ControlOptions with_bindings(ControlOptions options, const std::vector<std::string>& bindings) {
  for (const std::string& text : bindings) add_binding(options.bindings, text);
  return options;
}

}  // namespace

void NotedInput::set_keys(const std::string& chord, bool is_down) {
  log += (is_down ? '+' : '-') + chord + ' ';
}

void NotedInput::set_button(Button button, bool is_down) {
  set_keys(std::array{"left", "middle", "right"}.at(static_cast<int>(button)), is_down);
  if (is_down) clicks.push_back(pointer);
}

void NotedInput::scroll(int right, int down) { log += fmt::format("scroll {},{} ", right, down); }

SimulatedUser::SimulatedUser(const Recogniser& recogniser, Puppet face, ControlOptions options,
                             const std::vector<std::string>& bindings, const VideoOptions& video)
    : puppet(std::move(face)),
      pipeline(recogniser, with_bindings(options, bindings).completed(video, recogniser.model())),
      controller(with_bindings(std::move(options), bindings), pipeline, input) {}

void SimulatedUser::frame(Angles turn, float mouth) {
  turn_ = turn;
  const VideoUpdate& update = pipeline.update(puppet.show(turn, mouth), frames_++ / 30.0);
  controller.update(update);
  events.insert(events.end(), update.user_events.begin(), update.user_events.end());
}

void SimulatedUser::move(double seconds, const Movement& movement) {
  for (int count = 1; count <= std::lround(30 * seconds); ++count) {
    frame(movement(static_cast<float>(count) / 30));
  }
}

void SimulatedUser::turn_to(Angles turn, double seconds) {
  move(seconds, [from = turn_, turn, seconds](float now) {
    const float share = least_jerk(now / static_cast<float>(seconds));
    return Angles{std::lerp(from.yaw, turn.yaw, share), std::lerp(from.pitch, turn.pitch, share),
                  std::lerp(from.roll, turn.roll, share)};
  });
}

void SimulatedUser::stay(double seconds) { turn_to(turn_, seconds); }

void SimulatedUser::swing(float Angles::*axis, int count, float size, float hertz) {
  const float seconds = static_cast<float>(count) / (2 * hertz);
  move(seconds + 1 / 60.0, [=, from = turn_](float now) {
    Angles turn = from;
    turn.*axis -= size * (1 - std::cos(360 * kDegree * hertz * std::min(now, seconds))) / 2;
    return turn;
  });
}

int SimulatedUser::chase(int targets, Style style, Random& random, std::vector<double>& times) {
  constexpr int kReaction = 5;  // frames: 150 ms, and half a frame for the camera
  constexpr int kPatience = 180;
  const Angles rest = turn_;
  const auto pointer_at = [&](float yaw, float pitch) {
    turn_to({rest.yaw + yaw, rest.pitch + pitch});
    return input.pointer;
  };
  for (const float side : {-1.0F, 1.0F}) pointer_at(15 * side, -12 * side);
  const Point low = pointer_at(-12, -10);
  const Point span = pointer_at(12, 10) - low;
  const Point pixels_a_degree{span.x / 24, span.y / 20};  // learned from that practice
  Point head{turn_.yaw, turn_.pitch};
  Point sway;
  int hits = 0;
  for (int count = 0; count < targets; ++count) {
    const Point target{random.uniform(12, 1908), random.uniform(12, 1068)};
    const std::size_t clicks = input.clicks.size();
    std::deque<Point> seen(kReaction, Point{});  // the way from the pointer to the target
    Point stroke;
    int stroke_frames = 1;
    int stroke_start = -1;
    int now = 0;
    for (; now < kPatience && input.clicks.size() == clicks; ++now) {
      seen.push_back(target - input.pointer);
      const Point gap = seen.front();
      seen.pop_front();
      const bool is_on = std::max(std::abs(gap.x), std::abs(gap.y)) < 8;
      const Point needed =
          is_on ? Point{} : Point{gap.x / pixels_a_degree.x, gap.y / pixels_a_degree.y};
      const Point aimed =
          needed + Point{random.normal(), random.normal()} * (0.1F * needed.length());
      if (style == Style::continuous) {
        head += (aimed * 2.8F + aimed / std::max(aimed.length(), 0.01F) * 1.0F) / 30;
      } else {
        if (now >= stroke_start + stroke_frames + kReaction && !is_on) {
          stroke = aimed;
          stroke_start = now;
          stroke_frames = static_cast<int>(30 * (0.18F + 0.012F * stroke.length()));
        }
        const auto done = [&](int frames) {
          return least_jerk(static_cast<float>(frames) / static_cast<float>(stroke_frames));
        };
        head += stroke * (done(now + 1 - stroke_start) - done(now - stroke_start));
      }
      sway = sway * 0.95F + Point{random.normal(0.02F), random.normal(0.02F)};
      frame({head.x + sway.x, head.y + sway.y});
    }
    const Point miss = input.clicks.size() > clicks ? input.clicks.back() - target : Point{99, 99};
    hits += static_cast<int>(std::max(std::abs(miss.x), std::abs(miss.y)) <= 12);
    times.push_back(now / 30.0);
  }
  return hits;
}

}  // namespace facedir::test
