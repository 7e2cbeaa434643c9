#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "report/rows.hpp"

namespace facedir {

// A small copy of the photo that `bytes` hold, `long_side` pixels in its file, with these of its
// faces marked, as an HTML figure.
std::string photo_figure(std::string_view bytes, float long_side, const Result& result,
                         const std::vector<const Detection*>& marked);

// Photos by their category.
class ContactSheet {
 public:
  static constexpr int kMostPhotos = 5000;  // past this they are only counted

  void add(const std::string& category, const std::string& figure);
  std::string html(const std::vector<std::string>& classes) const;

 private:
  struct Group {
    int count = 0;
    std::string figures;
  };
  std::map<std::string, Group> groups_;
  int count_ = 0;
};

}  // namespace facedir
