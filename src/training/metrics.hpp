#pragma once

#include <map>
#include <opencv2/core/matx.hpp>
#include <string>
#include <vector>

#include "training/evaluation.hpp"

namespace facedir {

// Wilson's 95% interval for a share.
std::pair<double, double> wilson_interval(int part, int total);

// A remark, if always answering the commonest of several labels could well do as well.
std::optional<std::string> chance_remark(int right, const std::vector<std::string>& labels);

// Counts over a group of labelled faces. One that is unreadable or not found counts as wrong.
struct Tally {
  int pictures = 0;
  int faces = 0;  // more, where a picture has several rows
  int found = 0;
  int labelled = 0;
  int right = 0;
  int uncertain = 0;
  int confidently_wrong = 0;
  int with_angles = 0;     // found, with angles from both the label and the model
  cv::Vec3d angle_errors;  // summed: yaw, pitch, roll in degrees
  cv::Vec3d angle_counts;  // a label may lack some of the three
  Path last_picture;

  void add(const Outcome& outcome);
  double accuracy() const { return static_cast<double>(right) / labelled; }
  double angle_error(int axis) const { return angle_errors[axis] / angle_counts[axis]; }  // or NaN
  double mean_angle_error() const {
    return angle_errors.dot({1, 1, 1}) / angle_counts.dot({1, 1, 1});
  }
};

// Counts over pictures whose every face is labelled.
struct FalseTally {
  int pictures = 0;
  int with_false_face = 0;
  int false_faces = 0;

  void add(const FalseFaces& picture);
  double in_100_pictures() const { return 100.0 * false_faces / pictures; }
};

// Tallies by some property of the pictures.
struct Grouping {
  std::string key;  // in JSON
  std::string title;
  std::vector<std::pair<std::string, Tally>> groups;
};

struct Metrics {
  std::string model;
  std::string data;
  std::vector<std::string> notes;  // whatever was left out or could not be scored
  bool finds_faces = false;
  Tally overall;
  std::string standing;  // what the figures are for: "people not seen in training"
  std::vector<Grouping> groupings;
  std::vector<std::string> labels;   // the confusion matrix's rows
  std::vector<std::string> answers;  // and its columns
  std::vector<std::vector<int>> confusion;
  std::vector<Outcome> outcomes;
  std::vector<FalseFaces> false_faces;
  FalseTally false_overall;
  std::map<std::string, FalseTally> false_per_set;
  std::vector<std::string> errors;  // one for each unreadable picture

  std::vector<const Outcome*> misread() const;
};

// Fills in all but the names, and adds to the notes.
void measure(Metrics& metrics, Evaluation evaluation, const Model& model);

}  // namespace facedir
