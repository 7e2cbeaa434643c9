#pragma once

#include <doctest/doctest.h>

#include <functional>
#include <string>
#include <vector>

#include "base/error.hpp"
#include "base/random.hpp"
#include "nn/examples.hpp"

// What tests of the core may use: no OpenCV, files or processes.

// Shows the text when the check fails.
#define CHECK_HAS(text, part) \
  CHECK(doctest::String(std::string(text).c_str()) == doctest::Contains(std::string(part).c_str()))

namespace facedir::test {

using Words = std::vector<std::string>;

bool has(const std::string& text, const std::string& part);

// The message of what `work` throws, or "no error".
std::string error_of(const std::function<void()>& work);

Matrix random_matrix(int rows, int columns, Random& random, float low = 0, float high = 1);
Examples random_examples(int count, int inputs, int outputs, Random& random);
float largest_gap(const Matrix& first, const Matrix& second);
float largest_difference(const Network& first, const Network& second);

// With a residual connection, a coarser layer added to a finer one, and heads at two strides.
Network small_graph(int channels, Activation hidden = Activation::relu);

// Runs `check` with each instruction set that this processor has, the baseline first.
void each_instruction_set(const std::function<void()>& check);

}  // namespace facedir::test
