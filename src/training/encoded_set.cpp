#include "training/encoded_set.hpp"

#include <atomic>
#include <utility>

#include "base/parallel.hpp"
#include "face/recogniser.hpp"
#include "image/encoder.hpp"

namespace facedir {

std::vector<int> EncodedSet::rows(Part part) const {
  std::vector<int> result;
  for (int row = 0; row < std::ssize(data.samples); ++row) {
    if (data.samples[row].part == part && has_input[row] != 0) result.push_back(row);
  }
  return result;
}

EncodedSet encode_set(Dataset data, Input input, int threads, const CountCallback& progress) {
  const std::size_t count = data.samples.size();
  EncodedSet set{input, std::move(data),
                 Matrix::Zero(static_cast<Eigen::Index>(count), kClassicInput.size()),
                 std::vector<std::uint64_t>(count), std::vector<char>(count)};
  std::optional<Locator> locator;
  if (input == Input::face) locator.emplace(load_model("general"), SearchOptions{});
  const ReadOptions reading = read_options_for(locator);
  std::vector<Locator::Scratch> scratches(threads);
  std::atomic<std::size_t> done = 0;
  parallel_for(count, threads, [&](std::size_t index, int thread) {
    const Path& path = set.data.samples[index].path;
    const std::string bytes = read_picture_file(path);
    const cv::Mat grey = decode_picture(bytes, path, reading).pixels;
    set.fingerprints[index] = fingerprint(path, bytes);
    Matrix encoded;
    if (!locator) {
      encoded = encode_frame(grey);
    } else if (const auto faces =
                   locator->search(grey, locator->min_face(grey.size()), scratches[thread]);
               !faces.empty()) {
      encoded = encode_crop(grey, faces.front().box);
    }
    set.has_input[index] = static_cast<char>(encoded.size() > 0);
    std::copy_n(encoded.data(), encoded.size(), set.inputs.row(static_cast<int>(index)).data());
    if (progress) progress(++done, count);
  });
  return set;
}

}  // namespace facedir
