#pragma once

#include <array>
#include <cstdint>
#include <opencv2/core/types.hpp>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "image/geometry.hpp"
#include "learn/parts.hpp"
#include "learn/task.hpp"
#include "system/files.hpp"

namespace facedir {

// One picture, or one of its faces, and what is known about it. Unknown texts are empty.
struct Sample {
  Path path;
  std::string label;
  std::string person;
  std::string set;  // a table's first folder: "cmu", "pointing04"
  std::optional<Part> part;
  std::optional<Box> box;
  std::optional<cv::Vec3f> angles;  // yaw, pitch, roll in degrees; NaN where one is missing
  std::string group;
  std::string age;
  bool is_ignored = false;  // a face that counts neither as found, missed nor false
  bool is_covered = false;
  bool is_exhaustive = false;  // its table has a row for every face of the picture, if there is any
};

// Files in a folder that are not samples.
struct Skipped {
  int bad = 0;     // CMU's own `.bad` files
  int scales = 0;  // further scales of a CMU picture
  int other = 0;
};

// "; skipped 16 .bad files", or nothing.
std::string describe(const Skipped& skipped);

struct Dataset {
  Path source;
  std::vector<Sample> samples;
  Skipped skipped;

  // The labels that occur: directions in their usual order, then the rest sorted.
  std::vector<std::string> classes() const;
  bool is_cmu() const;
  bool has_parts() const;
  Dataset only(Part part) const;

  // For each picture, in order of appearance, the indexes of its samples.
  std::vector<std::vector<std::size_t>> by_picture() const;
};

// A CMU tree, a folder per class, a `.list` file or a table. docs/data.md has the formats.
// Listed files need not exist: whoever reads them reports that.
Dataset load_dataset(const Path& source, Task task = Task::direction);

// Several, as one.
Dataset load_datasets(const std::vector<Path>& sources, Task task = Task::direction);

}  // namespace facedir
