// runtime_models FILE...: prints the median seconds for one pass through each of these ONNX files
// in turn, in ONNX Runtime on one thread. Preparing their inputs is left out, in the peer's favour.

#include <onnxruntime_cxx_api.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <functional>
#include <numeric>

int main(int count, char** words) {
  const Ort::Env environment(ORT_LOGGING_LEVEL_ERROR);
  Ort::SessionOptions options;
  options.SetIntraOpNumThreads(1);
  const auto memory = Ort::MemoryInfo::CreateCpu(OrtArenaAllocator, OrtMemTypeDefault);
  double total = 0;
  for (int file = 1; file < count; ++file) {
    Ort::Session model(environment, words[file], options);
    std::vector<std::int64_t> shape =
        model.GetInputTypeInfo(0).GetTensorTypeAndShapeInfo().GetShape();
    shape[0] = 1;
    if (shape.back() < 0) shape = {1, 3, 128, 160};  // YuNet takes any size
    std::vector<float> pixels(
        std::reduce(shape.begin(), shape.end(), std::int64_t{1}, std::multiplies{}), 0.5F);
    Ort::IoBinding binding(model);
    const auto input =
        Ort::Value::CreateTensor(memory, pixels.data(), pixels.size(), shape.data(), shape.size());
    binding.BindInput(model.GetInputNames()[0].c_str(), input);
    for (const std::string& name : model.GetOutputNames()) binding.BindOutput(name.c_str(), memory);
    std::vector<double> times(501);
    for (double& time : times) {
      const auto start = std::chrono::steady_clock::now();
      model.Run(Ort::RunOptions(), binding);
      time = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    }
    std::ranges::sort(times);
    total += times[times.size() / 2];
  }
  std::printf("%g\n", total);
}
