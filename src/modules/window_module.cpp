#include <opencv2/highgui.hpp>

#include "modules/modules.hpp"

namespace facedir {
namespace {

constexpr const char* kTitle = "facedir";
constexpr int kEscape = 27;
bool is_open = false;

int show_picture(const cv::Mat& picture) {
  if (!is_open) cv::namedWindow(kTitle, cv::WINDOW_AUTOSIZE | cv::WINDOW_GUI_NORMAL);
  is_open = true;
  cv::imshow(kTitle, picture);
  const int key = cv::waitKey(1);
  if (cv::getWindowProperty(kTitle, cv::WND_PROP_VISIBLE) == 0) return kEscape;
  return std::max(key, 0);
}

void close_window() {
  if (is_open) cv::destroyAllWindows();
  is_open = false;
}

}  // namespace

FACEDIR_MODULE WindowModule facedir_module{show_picture, close_window};

}  // namespace facedir
