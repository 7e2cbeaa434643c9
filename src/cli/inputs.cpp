#include "cli/inputs.hpp"

#include "base/error.hpp"
#include "media/picture.hpp"
#include "media/video_files.hpp"

namespace facedir {

std::optional<Path> Inputs::next_of_argument() {
  if (list_) return list_->next();
  if (!walk_) return std::nullopt;
  while (auto path = walk_->next()) {
    std::error_code ignored;
    const bool is_wanted =
        is_video_file(*path) || is_picture_file(*path) || is_directory(*path, ignored);
    if (is_wanted && lower_extension(*path) != ".bad") return path;
    ++skipped_;
  }
  skipped_ += walk_->hidden();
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
