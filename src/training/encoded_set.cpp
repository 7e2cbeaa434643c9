#include "training/encoded_set.hpp"

#include <atomic>
#include <utility>

#include "image/encoder.hpp"
#include "system/parallel.hpp"
#include "training/sample_picture.hpp"

namespace facedir {

std::vector<int> EncodedSet::rows(Part part) const {
  std::vector<int> result;
  for (int row = 0; row < std::ssize(data.samples); ++row) {
    if (data.samples[row].part == part && has_input[row] != 0) result.push_back(row);
  }
  return result;
}

EncodedSet encode_set(Dataset data, const Encoding& encoding, int threads,
                      const CountCallback& progress) {
  const std::size_t count = data.samples.size();
  EncodedSet set{encoding, std::move(data),
                 Matrix::Zero(static_cast<Eigen::Index>(count), kClassicInput.size()),
                 std::vector<std::uint64_t>(count), std::vector<char>(count)};
  const InputEncoder encoder(encoding);
  std::vector<InputEncoder::Scratch> scratches(threads);
  std::atomic<std::size_t> done = 0;
  const std::vector<std::vector<std::size_t>> pictures = set.data.by_picture();
  parallel_for(pictures.size(), threads, [&](std::size_t index, int thread) {
    const std::vector<std::size_t>& rows = pictures[index];
    const SamplePicture read = read_sample(set.data.samples[rows[0]], encoder.enough_pixels());
    std::vector<std::optional<Box>> boxes;
    for (const std::size_t row : rows) boxes.push_back(read.box_of(set.data.samples[row]));
    const auto inputs = encoder.encode(read.view(), boxes, scratches[thread]);
    for (std::size_t at = 0; at < rows.size(); ++at) {
      set.fingerprints[rows[at]] = read.fingerprint;
      set.has_input[rows[at]] = static_cast<char>(inputs[at].has_value());
      if (inputs[at]) set.inputs.row(static_cast<Eigen::Index>(rows[at])) = *inputs[at];
    }
    if (progress) progress(++done, pictures.size());
  });
  return set;
}

}  // namespace facedir
