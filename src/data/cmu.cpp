#include "data/cmu.hpp"

#include <boost/algorithm/string/split.hpp>
#include <vector>

namespace facedir {

std::string CmuName::picture() const {
  return person + '_' + direction + '_' + expression + '_' + eyes;
}

const std::string& CmuName::label(Task task) const {
  return *std::array{&direction, &person, &eyes, &expression}.at(static_cast<std::size_t>(task));
}

std::optional<CmuName> parse_cmu_name(const Path& path) {
  std::vector<std::string> words;
  boost::split(words, lower_case(path.stem().string()), [](char letter) { return letter == '_'; });
  int reduction = 1;
  if (words.back() == "2" || words.back() == "4") {
    reduction = std::stoi(words.back());
    words.pop_back();
  }
  if (words.size() != 4 || (words[3] != "open" && words[3] != "sunglasses")) return std::nullopt;
  const std::string& direction = words[1];
  if (direction != "left" && direction != "right" && direction != "up" && direction != "straight") {
    return std::nullopt;
  }
  return CmuName{words[0], direction, words[2], words[3], reduction};
}

}  // namespace facedir
