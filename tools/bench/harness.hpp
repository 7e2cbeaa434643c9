#pragma once

#include <functional>
#include <opencv2/core/mat.hpp>
#include <optional>
#include <string>
#include <vector>

#include "system/files.hpp"

namespace facedir::bench {

using Words = std::vector<std::string>;
using Seconds = std::optional<double>;  // none: skipped

// The median of `rounds` timings.
double time_of(int rounds, const std::function<void()>& work);

// `facedir` in a command is this build's. These throw unless the exit status is `status`.
std::string output_of(Words command, int status = 0);
double process_time(int rounds, const Words& command, int status = 0);
double peak_megabytes(Words command, int status = 0);

// Alternates the two, so that both meet the same state of the machine. `peer` may be empty.
void compare_processes(const std::string& what, int rounds, const Words& ours,
                       const std::string& peer_name, const Words& peer);

void print_heading(const std::string& title);
void print_comparison(const std::string& what, double ours, const std::string& peer_name,
                      Seconds peer);
void print_figure(const std::string& what, const std::string& ours);
std::string shown(double seconds);

// Inputs, made once in a folder that is removed at the end.
Path work_folder();
Path data_folder();                        // $FACEDIR_DATA, or datasets/
std::optional<std::string> webcam_clip();  // a real one, if it is there
std::optional<std::string> peer_program(const std::string& name);
std::optional<std::string> peer_model(const std::string& name);

// A course list ("train", "test1", "test2"); without CMU, one of as many noisy samples.
std::string course_list(const std::string& name);

// A head, a third as tall as the picture, among textures and noise. BGR.
cv::Mat scene(cv::Size size, int number);

// A file with 300 frames of a real clip as 640x480 RGB, if the data sets are there.
std::optional<Path> webcam_frames();

// Seconds for each of those in the library's tracker. As after decoding, it is in the cache.
double time_tracker(const Path& frames);

// `count` small pictures in a folder per class.
std::string small_pictures(int count);

void textbook_section();
void learners_section();
void networks_section();
void pictures_section();
void video_section();
void steering_section();
void fronts_section();
void native_section();
void scale_section();

}  // namespace facedir::bench
