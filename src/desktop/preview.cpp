#include "desktop/preview.hpp"

#include <utility>

#include "media/opencv_bridge.hpp"
#include "modules/modules.hpp"

namespace facedir {

Preview::Preview(const Recogniser& recogniser, const std::string& model_name, bool mirrored,
                 const std::string& more_keys)
    : recogniser_(recogniser),
      dashboard_{Path(model_name).filename().string(), recogniser.model().classes,
                 "[q] quit    [m] mirror    " + more_keys, mirrored} {
  if (recogniser.model().networks.contains("classifier")) activity_.emplace(recogniser.model());
  window_module();  // so that a broken installation shows before any frame is read
}

Preview::~Preview() { window_module().close(); }

Preview::Request Preview::show(const cv::Mat& frame, const std::vector<Detection>& faces,
                               const Detection* subject) {
  constexpr int kEscape = 27;
  const auto now = std::chrono::steady_clock::now();
  if (const auto before = std::exchange(last_shown_, now)) {
    const double interval = std::chrono::duration<double>(now - *before).count();
    mean_interval_ += (mean_interval_ > 0 ? 0.15 : 1) * (interval - mean_interval_);
    dashboard_.frame_rate = 1 / mean_interval_;
  }
  Matrix input;
  if (subject != nullptr) input = recogniser_.network_input(view_of(frame), *subject);
  dashboard_.frame = frame;
  dashboard_.faces = faces;
  dashboard_.subject = subject;
  dashboard_.network_input = subject != nullptr ? as_mat(input).clone() : cv::Mat();
  if (activity_) dashboard_.activity = activity_->draw(input, subject, dashboard_.mirrored);

  const int key = window_module().show(draw_dashboard(dashboard_));
  if (key == kEscape) return Request::quit;
  if (key == 'm') dashboard_.mirrored = !dashboard_.mirrored;
  if (key == 'q') return Request::quit;
  if (key == 'c') return Request::calibrate;
  return key == 'r' ? Request::recentre : Request::none;
}

}  // namespace facedir
