// imread_yunet YUNET FOLDER: finds the faces in each picture, on all cores. The pictures are shrunk
// to the size that facedir's finder sees, which spares YuNet most of its work.

#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>
#include <opencv2/objdetect.hpp>

#include "system/parallel.hpp"

int main(int count, char** words) {
  if (count != 3) return 2;
  cv::setNumThreads(0);
  std::vector<std::string> paths;
  cv::glob(words[2], paths);
  facedir::parallel_for(paths.size(), facedir::available_threads(), [&](std::size_t index) {
    thread_local const auto detector = cv::FaceDetectorYN::create(words[1], "", {384, 288});
    cv::Mat small;
    cv::Mat faces;
    cv::resize(cv::imread(paths[index]), small, {384, 288});
    detector->detect(small, faces);
  });
}
