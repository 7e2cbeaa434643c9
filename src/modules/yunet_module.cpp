#include <algorithm>
#include <opencv2/imgproc.hpp>
#include <opencv2/objdetect.hpp>

#include "modules/modules.hpp"

namespace facedir {
namespace {

class Yunet : public BoxFinder {
 public:
  explicit Yunet(const Path& file)
      : detector_(cv::FaceDetectorYN::create(file.string(), "", {160, 120}, kLeastScore)) {}

  std::vector<Box> find(const cv::Mat& grey, float min_face) override {
    constexpr float kLeastFace = 16;  // pixels at which it still finds most
    constexpr int kLeastSide = 64;    // it throws on less
    const float scale = kLeastFace / min_face;
    const cv::Size size = cv::Size2f(grey.size()) * scale;
    cv::Mat input;
    cv::resize(grey, input, {std::max(size.width, 1), std::max(size.height, 1)}, 0, 0,
               scale < 1 ? cv::INTER_AREA : cv::INTER_LINEAR);
    cv::copyMakeBorder(input, input, 0, std::max(kLeastSide - input.rows, 0), 0,
                       std::max(kLeastSide - input.cols, 0), cv::BORDER_CONSTANT);
    cv::cvtColor(input, input, cv::COLOR_GRAY2BGR);
    detector_->setInputSize(input.size());
    cv::Mat faces;
    detector_->detect(input, faces);
    std::vector<Box> boxes;
    for (int row = 0; row < faces.rows; ++row) {
      const float* box = faces.ptr<float>(row);
      boxes.push_back({box[0] / scale, box[1] / scale, box[2] / scale, box[3] / scale});
    }
    return boxes;
  }

 private:
  static constexpr float kLeastScore = 0.8F;
  cv::Ptr<cv::FaceDetectorYN> detector_;
};

}  // namespace

FACEDIR_MODULE YunetModule facedir_module{
    [](const Path& file) -> std::unique_ptr<BoxFinder> { return std::make_unique<Yunet>(file); }};

}  // namespace facedir
