#pragma once

#include <fstream>
#include <map>
#include <string>

#include "system/files.hpp"

namespace facedir {

// The folder of `--sort-into`: a subfolder of links or copies for each answer. A hidden journal in
// it tells which facedir made, and no others are ever moved or removed. Nor is a copy that differs
// from its original, or has outlived it.
class SortedFolder {
 public:
  SortedFolder(Path folder, bool copies);

  // Puts the picture into the subfolder for `category`, and out of the others.
  void place(const Path& picture, const std::string& category);

  // Removes the links whose pictures are gone.
  void prune();

  bool has_made(const Path& link) const;

 private:
  void remove_link(const Path& name, const Path& target);
  void record(const Path& name, const Path& target);

  Path folder_;
  bool copies_;
  std::ofstream journal_;            // "left/a.jpg" and its target, or none once it is removed
  std::multimap<Path, Path> names_;  // by target
};

}  // namespace facedir
