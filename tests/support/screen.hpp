#pragma once

#include <memory>
#include <string>

#include "support/support.hpp"

namespace facedir::test {

// An X server of the test's own, which notes the keys that are pressed on it.
class VirtualScreen {
 public:
  VirtualScreen();
  VirtualScreen(const VirtualScreen&) = delete;
  VirtualScreen& operator=(const VirtualScreen&) = delete;
  ~VirtualScreen();

  Words environment() const { return {"DISPLAY=" + name_}; }

  // All so far: "+Left -Left ".
  std::string keys();

  int window_count() const;

 private:
  struct Connection;
  Process server_;
  std::string name_;
  std::unique_ptr<Connection> connection_;
  std::string keys_;
};

}  // namespace facedir::test
