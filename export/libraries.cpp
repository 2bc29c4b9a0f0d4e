#include "export/libraries.hpp"

#include <dlfcn.h>

#include <stdexcept>
#include <string>

namespace cmdq::exporting {
namespace {

// It brings pango, cairo and GLib with it. macOS does not look in Homebrew's folders by itself.
void* load_pangocairo() {
  for (const char* file : {"libpangocairo-1.0.so.0", "/opt/homebrew/lib/libpangocairo-1.0.0.dylib",
                           "/usr/local/lib/libpangocairo-1.0.0.dylib"}) {
    if (void* library = ::dlopen(file, RTLD_LAZY)) {
      return library;
    }
  }
  throw std::runtime_error(
      "a PDF or a picture needs pango and cairo. Install libpangocairo-1.0-0 with apt, or pango "
      "with dnf, pacman or brew. Export to .md needs neither.");
}

}  // namespace

void* find_function(const char* name) {
  static void* const library = load_pangocairo();
  if (void* function = ::dlsym(library, name)) {
    return function;
  }
  throw std::runtime_error(std::string("the system's pango has no ") + name +
                           ". Install 1.44 or later.");
}

}  // namespace cmdq::exporting
