#include "cli/inputs.hpp"

#include "base/error.hpp"
#include "media/picture_formats.hpp"
#include "media/video_files.hpp"

namespace facedir {

bool is_input_file(const Path& path) {
  return lower_extension(path) != ".bad" && (has_video_extension(path) || is_picture_file(path));
}

std::optional<Path> Inputs::next_of_argument() {
  if (list_) return list_->next();
  if (!walk_) return std::nullopt;
  while (auto path = walk_->next()) {
    std::error_code ignored;
    if (is_input_file(*path) || is_directory(*path, ignored)) return path;
    ++skipped_;
  }
  skipped_ += walk_->hidden();
  for (const Path& folder : walk_->passed_over()) passed_over_.push_back(folder);
  return std::nullopt;
}

std::optional<InputFile> Inputs::next() {
  try {
    while (true) {
      if (const auto path = next_of_argument()) return InputFile{*path};
      walk_.reset();
      list_.reset();
      if (taken_ == arguments_.size()) return std::nullopt;
      const Path argument = arguments_[taken_++];
      std::error_code ignored;
      if (is_directory(argument, ignored)) {
        walk_.emplace(argument, outputs_);
      } else if (lower_extension(argument) == ".list") {
        list_.emplace(argument);
      } else {
        return InputFile{argument};
      }
    }
  } catch (const std::exception& failure) {
    walk_.reset();
    list_.reset();
    return InputFile{arguments_[taken_ - 1], failure.what()};
  }
}

}  // namespace facedir
