#pragma once

#include <optional>
#include <string>

#include "data/dataset.hpp"

namespace facedir {

// person_direction_expression_eyes[_2|_4], in lower case.
struct CmuName {
  std::string person;
  std::string direction;
  std::string expression;
  std::string eyes;  // "open" or "sunglasses"
  int reduction = 1;

  // The same at every scale.
  std::string picture() const;
  std::string person_id() const { return "cmu-" + person; }  // as in the label table
  const std::string& label(Task task) const;
};

std::optional<CmuName> parse_cmu_name(const Path& path);

}  // namespace facedir
