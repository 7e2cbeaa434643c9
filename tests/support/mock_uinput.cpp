// Preloaded in place of libevdev's door to the kernel. It writes each event to the file that
// $UINPUT_LOG names, and without that has no permission.

#include <libevdev/libevdev-uinput.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>

struct libevdev_uinput {
  std::FILE* log;
  bool has_code[EV_CNT][KEY_CNT];
};

int libevdev_uinput_create_from_device(const libevdev* device, int /*descriptor*/,
                                       libevdev_uinput** made) {
  const char* file = std::getenv("UINPUT_LOG");
  if (file == nullptr) return -EACCES;
  *made = new libevdev_uinput{std::fopen(file, "a")};
  for (unsigned type = 0; type < EV_CNT; ++type) {
    for (unsigned code = 0; code < KEY_CNT; ++code) {
      (*made)->has_code[type][code] = libevdev_has_event_code(device, type, code) != 0;
    }
  }
  return 0;
}

// As the kernel does, it drops what the device has not declared, and holds the rest until a report.
int libevdev_uinput_write_event(const libevdev_uinput* device, unsigned type, unsigned code,
                                int value) {
  if (type == EV_SYN) return std::fflush(device->log);
  if (!device->has_code[type][code]) return 0;
  std::fprintf(device->log, "%s %d\n", libevdev_event_code_get_name(type, code), value);
  return 0;
}

void libevdev_uinput_destroy(libevdev_uinput* device) {
  std::fclose(device->log);
  delete device;
}
