#pragma once

#include <optional>
#include <string>
#include <vector>

#include "data/folder_walk.hpp"
#include "data/listed_paths.hpp"

namespace facedir {

struct InputFile {
  Path path;
  std::string error;  // if it is a folder or list that could not be read
};

// Whether a file in a folder is taken for a picture or a video.
bool is_input_file(const Path& path);

// The pictures and videos that `classify`'s arguments name, one at a time.
class Inputs {
 public:
  // The `outputs` folders are never entered.
  Inputs(std::vector<std::string> arguments, std::vector<Path> outputs)
      : arguments_(std::move(arguments)), outputs_(std::move(outputs)) {}

  std::optional<InputFile> next();

  // Files in folders that are neither pictures nor videos.
  int skipped() const { return skipped_; }

  // The output folders that lie within the input folders that are done.
  const std::vector<Path>& passed_over() const { return passed_over_; }

 private:
  std::optional<Path> next_of_argument();

  std::vector<std::string> arguments_;
  std::vector<Path> outputs_;
  std::size_t taken_ = 0;
  std::optional<FolderWalk> walk_;
  std::optional<ListReader> list_;
  std::vector<Path> passed_over_;
  int skipped_ = 0;
};

}  // namespace facedir
