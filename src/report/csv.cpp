#include "report/csv.hpp"

#include <csv.h>

namespace facedir {

std::string csv_cell(std::string text, const char* guard) {
  if (text.find_first_of("=+-@\t\r") == 0 && text != "-") text.insert(0, guard);
  if (text.find_first_of(",;\"\t\r\n") == std::string::npos) return text;
  std::string quoted(2 * text.size() + 2, ' ');
  quoted.resize(csv_write(quoted.data(), quoted.size(), text.data(), text.size()));
  return quoted;
}

}  // namespace facedir
