#pragma once

#include "system/files.hpp"

namespace facedir {

enum class OutputKind {
  model,
  history,
  onnx,
  png,
  jpeg,
  video,
  report,
  plot,
  calibration,
  results,
  elan
};

// ELAN drops this comment when it saves, and then the file is its user's work.
constexpr const char* kUneditedElan = "<!-- As facedir wrote it. -->";

// Throws if `path` holds something that an output of this kind would destroy: anything but nothing,
// or an earlier file of that kind.
void require_replaceable(const Path& path, OutputKind kind);

}  // namespace facedir
