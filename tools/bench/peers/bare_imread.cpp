#include <opencv2/imgcodecs.hpp>

int main(int count, char** words) { return cv::imread(words[count - 1]).empty() ? 1 : 0; }
