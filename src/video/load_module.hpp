#pragma once

#include "face/locator.hpp"
#include "modules/modules.hpp"

namespace facedir {

// Each is loaded on first use, from beside the program in a build tree or an installation.
const VideoModule& video_module();
const WindowModule& window_module();
const OnnxModule& onnx_module();

// Throws unless `file` is a YuNet that this OpenCV can run.
OutsideFinder load_yunet(const Path& file);

}  // namespace facedir
