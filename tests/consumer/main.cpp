#include <facedir/facedir.hpp>
#include <iostream>

int main(int count, char** words) {
  const facedir::Detector detector;
  for (const facedir::Face& face : detector.detect_file(words[count - 1])) {
    std::cout << face.direction << ' ' << face.confidence << '\n';
  }
}
