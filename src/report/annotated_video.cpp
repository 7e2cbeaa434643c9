#include "report/annotated_video.hpp"

#include <algorithm>
#include <opencv2/imgproc.hpp>

#include "base/error.hpp"
#include "data/output_kinds.hpp"
#include "modules/modules.hpp"
#include "report/overlay.hpp"

namespace facedir {
namespace {

void draw_fitted(const cv::Mat& frame, const std::vector<Detection>& faces, cv::Mat& picture) {
  double scale = std::min(1.0 * picture.cols / frame.cols, 1.0 * picture.rows / frame.rows);
  if (picture.cols / 2 == (frame.cols + 1) / 2 && picture.rows / 2 == (frame.rows + 1) / 2)
    scale = 1;
  const cv::Size size(std::max(cvRound(frame.cols * scale), 1),
                      std::max(cvRound(frame.rows * scale), 1));
  if (size != picture.size()) picture = cv::Scalar::all(0);
  cv::Mat place =
      picture({cv::Point((picture.cols - size.width) / 2, (picture.rows - size.height) / 2), size});
  cv::resize(frame, place, size, 0, 0, scale < 1 ? cv::INTER_AREA : cv::INTER_LINEAR);
  draw_faces(place, faces, {.scale = static_cast<float>(scale), .with_ids = true});
}

}  // namespace

AnnotatedVideo::AnnotatedVideo(const Path& path, const Source& source, int every)
    : path_(path), file_(path), source_(source), rate_(source.info().rate / every) {
  require_replaceable(path, OutputKind::video);
}

void AnnotatedVideo::add(const Frame& frame, const std::vector<Detection>& faces) try {
  if (picture_.empty()) {
    const auto even = [](int side) { return side + side % 2; };  // as H.264 needs
    picture_.create(even(frame.colour.rows), even(frame.colour.cols), CV_8UC3);
    const Path sound = source_.file();
    recorder_ =
        video_module().record(file_.draft(), picture_.size(), rate_,
                              sound.empty() ? nullptr : std::make_unique<InputStream>(sound));
  }
  if (!recorder_) return;
  draw_fitted(frame.colour, faces, picture_);
  recorder_->add(picture_, frame.moment.time);
} catch (const Error& failure) {
  recorder_.reset();
  throw Error("cannot write the video {}: {}", path_.string(), failure.what());
}

void AnnotatedVideo::finish(bool is_complete) {
  const std::unique_ptr<Recorder> recorder = std::move(recorder_);
  if (!recorder) return;
  try {
    recorder->finish(source_.elapsed(), is_complete);
  } catch (const Error& failure) {
    throw Error("cannot write the video {}: {}", path_.string(), failure.what());
  }
  file_.commit();
}

}  // namespace facedir
