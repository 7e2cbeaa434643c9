// slim_model NAME FILE writes a built-in model without the record of its training. Only `eval` and
// `inspect` read that, and it would be a third of the page's download.

#include <fstream>

#include "model/model.hpp"

int main(int count, char** words) {
  if (count != 3) return 2;
  facedir::Model model = facedir::built_in_model(words[1]).value();
  model.people.clear();
  model.pictures.clear();
  for (auto& [name, trained] : model.networks) trained.history = {};
  return std::ofstream(words[2], std::ios::binary) << serialise(model) << std::flush ? 0 : 1;
}
