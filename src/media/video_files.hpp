#pragma once

#include "system/files.hpp"

namespace facedir {

// By its extension.
bool is_video_file(const Path& path);

// OpenCV ends half a file as it does a whole one. MP4, Matroska and AVI files state the size of
// each part, so the last must end within the file; other formats cannot be checked.
bool is_cut_off_video(const Path& path);

}  // namespace facedir
