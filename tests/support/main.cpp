#define DOCTEST_CONFIG_IMPLEMENT
#include <doctest/doctest.h>

#include <opencv2/core/utility.hpp>

int main(int count, char** words) {
  cv::setNumThreads(0);  // OpenCV's thread pool is not built for the thread sanitizer
  return doctest::Context(count, words).run();
}
