#include "training/encoded_set.hpp"

#include <atomic>
#include <utility>

#include "image/encoder.hpp"
#include "learn/input_encoder.hpp"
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

EncodedSet encode_set(Dataset data, Input input, int threads, const CountCallback& progress) {
  const std::size_t count = data.samples.size();
  EncodedSet set{input, std::move(data),
                 Matrix::Zero(static_cast<Eigen::Index>(count), kClassicInput.size()),
                 std::vector<std::uint64_t>(count), std::vector<char>(count)};
  const InputEncoder encoder(input);
  std::vector<InputEncoder::Scratch> scratches(threads);
  std::atomic<std::size_t> done = 0;
  parallel_for(count, threads, [&](std::size_t index, int thread) {
    const SamplePicture sample = read_sample(set.data.samples[index], encoder.enough_pixels());
    set.fingerprints[index] = sample.fingerprint;
    if (const auto encoded = encoder.encode(sample.view(), sample.box, scratches[thread])) {
      set.inputs.row(static_cast<Eigen::Index>(index)) = *encoded;
      set.has_input[index] = 1;
    }
    if (progress) progress(++done, count);
  });
  return set;
}

}  // namespace facedir
