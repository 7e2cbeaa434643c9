// imread_yunet THREADS LIST YUNET [FSANET]: for each picture in the list, cv::imread, YuNet 2023 at
// 640 pixels in ONNX Runtime and, if it is named, one FSA-Net for each face.

#include <onnxruntime_cxx_api.h>

#include <array>
#include <cmath>
#include <fstream>
#include <opencv2/dnn.hpp>
#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>

#include "system/parallel.hpp"

namespace {

std::vector<Ort::Value> run(Ort::Session& model, cv::Mat blob,
                            const std::vector<std::string>& outputs) {
  const std::array<std::int64_t, 4> shape{1, 3, blob.size[2], blob.size[3]};
  const auto memory = Ort::MemoryInfo::CreateCpu(OrtArenaAllocator, OrtMemTypeDefault);
  Ort::IoBinding binding(model);
  binding.BindInput(
      model.GetInputNames()[0].c_str(),
      Ort::Value::CreateTensor(memory, blob.ptr<float>(), blob.total(), shape.data(), 4));
  for (const std::string& name : outputs) binding.BindOutput(name.c_str(), memory);
  model.Run(Ort::RunOptions(), binding);
  return binding.GetOutputValues();
}

std::vector<cv::Rect> find_faces(Ort::Session& yunet, const cv::Mat& picture) {
  constexpr float kThreshold = 0.7F;
  const float scale = 640.0F / static_cast<float>(std::max(picture.cols, picture.rows));
  cv::Mat small;
  cv::resize(picture, small, {}, scale, scale);
  cv::copyMakeBorder(small, small, 0, -small.rows & 31, 0, -small.cols & 31, cv::BORDER_CONSTANT);
  std::vector<std::string> names;
  for (const char* stride : {"8", "16", "32"}) {
    for (const std::string kind : {"cls_", "obj_", "bbox_"}) names.push_back(kind + stride);
  }
  const std::vector<Ort::Value> outputs = run(yunet, cv::dnn::blobFromImage(small), names);
  std::vector<cv::Rect> boxes;
  std::vector<float> scores;
  for (std::size_t level = 0; level < 3; ++level) {
    const int stride = 8 << level;
    const int columns = small.cols / stride;
    const auto values = [&](int kind) { return outputs[3 * level + kind].GetTensorData<float>(); };
    const std::array<const float*, 3> maps{values(0), values(1), values(2)};
    for (int cell = 0; cell < columns * (small.rows / stride); ++cell) {
      const float score = std::sqrt(maps[0][cell] * maps[1][cell]);
      if (score < kThreshold) continue;
      const cv::Vec4f box(maps[2] + std::ptrdiff_t{4} * cell);
      const cv::Point2f place = cv::Point(cell % columns, cell / columns);
      const cv::Point2f half(std::exp(box[2]) / 2, std::exp(box[3]) / 2);
      const cv::Point2f centre = place + cv::Point2f(box[0], box[1]);
      boxes.emplace_back((centre - half) * stride / scale, (centre + half) * stride / scale);
      scores.push_back(score);
    }
  }
  std::vector<int> kept;
  cv::dnn::NMSBoxes(boxes, scores, kThreshold, 0.3F, kept);
  std::vector<cv::Rect> faces;
  for (const int index : kept) faces.push_back(boxes[index]);
  return faces;
}

}  // namespace

int main(int count, char** words) {
  if (count < 4) return 2;
  cv::setNumThreads(0);
  std::vector<std::string> paths;
  std::ifstream list(words[2]);
  for (std::string line; std::getline(list, line);) paths.push_back(line);
  const Ort::Env environment(ORT_LOGGING_LEVEL_ERROR);
  Ort::SessionOptions options;
  options.SetIntraOpNumThreads(1);
  Ort::Session yunet(environment, words[3], options);
  Ort::Session fsanet =
      count > 4 ? Ort::Session(environment, words[4], options) : Ort::Session(nullptr);
  facedir::parallel_for(paths.size(), std::stoi(words[1]), [&](std::size_t index) {
    const cv::Mat picture = cv::imread(paths[index]);
    for (const cv::Rect face : find_faces(yunet, picture)) {
      const cv::Rect crop =
          (face + face.size() / 2 - cv::Point(face.size() / 4)) & cv::Rect({}, picture.size());
      if (count == 4 || crop.empty()) continue;
      run(fsanet,
          cv::dnn::blobFromImage(picture(crop), 1 / 128.0, {64, 64}, cv::Scalar::all(127.5)),
          fsanet.GetOutputNames());
    }
  });
}
