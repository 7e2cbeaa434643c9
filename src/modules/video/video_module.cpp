#include "modules/modules.hpp"
#include "modules/video/mp4_recorder.hpp"
#include "modules/video/video_decoder.hpp"

namespace facedir {

FACEDIR_MODULE VideoModule facedir_module{
    [](std::unique_ptr<InputStream> file) -> std::unique_ptr<Capture> {
      return std::make_unique<VideoDecoder>(std::make_unique<Demuxer>(std::move(file)), false);
    },
    [](const std::string& url) -> std::unique_ptr<Capture> {
      return std::make_unique<VideoDecoder>(std::make_unique<Demuxer>(url), true);
    },
    [](const Path& file, cv::Size size, double rate,
       std::unique_ptr<InputStream> sound) -> std::unique_ptr<Recorder> {
      return std::make_unique<Mp4Recorder>(file, size, rate, std::move(sound));
    }};

}  // namespace facedir
