#pragma once

#include <memory>
#include <string>

#include "support/support.hpp"

namespace facedir::test {

// An X server of the test's own, which notes the keys that are pressed on it.
class VirtualScreen {
 public:
  explicit VirtualScreen(bool notes_buttons = true);  // a window manager wants those for itself
  VirtualScreen(const VirtualScreen&) = delete;
  VirtualScreen& operator=(const VirtualScreen&) = delete;
  ~VirtualScreen();

  Words environment() const { return {"DISPLAY=" + name_}; }

  // All so far, with buttons: "+Left -Left +button1@512,384 ".
  std::string keys();

  // What a program would make of the keys since the last call: "A ctrl+l ".
  std::string take_typed();

  // A window that fills the screen and takes keys.
  void open_document(const std::string& title);

  // The titles of those windows; empty for a window manager's frame.
  std::string focused() const;
  std::string topmost() const;

  int window_count() const;

 private:
  struct Connection;
  Process server_;
  std::string name_;
  std::unique_ptr<Connection> connection_;
  std::string keys_;
  std::string typed_;
};

}  // namespace facedir::test
