#include <opencv2/videoio.hpp>

int main(int count, char** words) {
  cv::VideoCapture video(words[count - 1], cv::CAP_FFMPEG);
  int frames = 0;
  for (cv::Mat frame; video.read(frame);) ++frames;
  return frames > 0 ? 0 : 1;
}
