#pragma once

#include <atomic>
#include <functional>
#include <opencv2/core/mat.hpp>
#include <string>
#include <thread>
#include <vector>

namespace facedir::test {

// A socket on a free port of 127.0.0.1.
class LoopbackSocket {
 public:
  explicit LoopbackSocket(int type);
  LoopbackSocket(const LoopbackSocket&) = delete;
  LoopbackSocket& operator=(const LoopbackSocket&) = delete;
  ~LoopbackSocket();

  int descriptor() const { return descriptor_; }
  const std::string& address() const { return address_; }  // HOST:PORT

 private:
  int descriptor_;
  std::string address_;
};

// Answers so many HTTP requests, one after another, on a thread.
class WebServer {
 public:
  using Send = std::function<bool(const std::string&)>;  // false once the client or server is gone

  explicit WebServer(std::function<void(const Send&)> respond, int requests = 1);
  WebServer(const WebServer&) = delete;
  WebServer& operator=(const WebServer&) = delete;
  ~WebServer();

  std::string url() const { return "http://" + socket_.address() + "/file"; }

 private:
  LoopbackSocket socket_;
  std::atomic<bool> is_closing_ = false;
  std::thread thread_;
};

// An MJPEG stream at 25 frames a second, which shows whatever frame was last set.
class CameraServer {
 public:
  enum class State { streaming, silent, closed };

  explicit CameraServer(std::vector<cv::Mat> frames);

  std::string url() const { return server_.url(); }
  void show(int frame) { shown_ = frame; }
  void set(State state) { state_ = state; }
  int frames_sent() const { return sent_; }

 private:
  std::atomic<int> shown_ = 0;
  std::atomic<int> sent_ = 0;
  std::atomic<State> state_ = State::streaming;
  WebServer server_;
};

}  // namespace facedir::test
