#include "system/module.hpp"

#include <dlfcn.h>
#include <link.h>

#include <map>
#include <mutex>

#include "base/error.hpp"
#include "system/files.hpp"

namespace facedir {
namespace {

// Of the program or the library that this code is part of.
Path own_folder() {
  Dl_info unused{};
  void* map = nullptr;
  dladdr1(reinterpret_cast<const void*>(&own_folder), &unused, &map, RTLD_DL_LINKMAP);
  const Path library = map != nullptr ? static_cast<link_map*>(map)->l_name : "";
  return canonical(library.empty() ? "/proc/self/exe" : library).parent_path();
}

const void* open_module(const std::string& name) {
  const std::string file = name + "_module.so";
  for (const char* place : {"modules", "../modules", "facedir", FACEDIR_INSTALLED_MODULES}) {
    const Path path = own_folder() / place / file;
    if (!exists(path)) continue;
    void* library = dlopen(path.c_str(), RTLD_LAZY | RTLD_LOCAL);
    const void* table = library != nullptr ? dlsym(library, "facedir_module") : nullptr;
    if (table == nullptr) throw Error("cannot load the {} module: {}", name, dlerror());
    return table;
  }
  throw Error("cannot find {}: facedir is not fully installed", file);
}

}  // namespace

const void* load_module(const std::string& name) {
  static std::mutex mutex;
  static std::map<std::string, const void*> tables;
  const std::lock_guard lock(mutex);
  const void*& table = tables[name];
  if (table == nullptr) table = open_module(name);
  return table;
}

}  // namespace facedir
