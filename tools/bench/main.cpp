#include <fmt/format.h>

#include <algorithm>
#include <opencv2/core/utility.hpp>

#include "harness.hpp"

int main(int count, char** words) {
  using namespace facedir::bench;
  const Words chosen(words + 1, words + count);
  const std::vector<std::pair<std::string, void (*)()>> sections{
      {"textbook", textbook_section}, {"learners", learners_section},
      {"networks", networks_section}, {"pictures", pictures_section},
      {"video", video_section},       {"steering", steering_section},
      {"fronts", fronts_section},     {"native", native_section},
      {"scale", scale_section}};
  cv::setNumThreads(0);
  facedir::make_folder(work_folder());
  int status = 2;  // unless some section is named
  try {
    for (const auto& [name, run] : sections) {
      if (!chosen.empty() && std::ranges::count(chosen, name) == 0) continue;
      run();
      status = 0;
    }
  } catch (const std::exception& failure) {
    fmt::print(stderr, "{}\n", failure.what());
    status = 1;
  }
  remove_all(work_folder());
  return status;
}
