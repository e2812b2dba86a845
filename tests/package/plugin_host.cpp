// Loads a plugin and runs it, as a game engine would. It links nothing of Drover's: plugin_host PLUGIN SERVER
#include <dlfcn.h>

#include <iostream>

int main(int argc, char** argv) {
  if (argc != 3) return 2;
  void* plugin = dlopen(argv[1], RTLD_NOW | RTLD_LOCAL);
  void* entry = plugin == nullptr ? nullptr : dlsym(plugin, "run_plugin");
  if (entry == nullptr) {
    std::cerr << dlerror() << '\n';  // NOLINT(concurrency-mt-unsafe): there is one thread
    return 1;
  }
  // NOLINTNEXTLINE(cppcoreguidelines-pro-type-reinterpret-cast): dlsym returns functions as void*
  return reinterpret_cast<int (*)(const char*)>(entry)(argv[2]);
}
