#pragma once

#include "system/input_stream.hpp"

namespace facedir {

bool has_video_extension(const Path& path);

// Whether to read it as a video and not as a picture. That goes by its first bytes, but for a run
// of JPEG pictures, which is a video if it is named as one.
bool holds_video(InputStream& file);

// FFmpeg may end half a file as it does a whole one. MP4, Matroska and AVI files state the size of
// each part, so the last must end within the file; other formats cannot be checked.
bool is_cut_off_video(const Path& path);

}  // namespace facedir
