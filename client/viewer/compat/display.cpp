#include "client/viewer/compat/display.h"

#include <X11/XKBlib.h>

#include <memory>
#include <stdexcept>
#include <string>

namespace drover {

DisplayInfo query_display() {
  const std::string name = XDisplayName(nullptr);
  if (name.empty())
    throw std::runtime_error("there is no display to open a window on (DISPLAY is not set); drover-bots needs none");
  const std::unique_ptr<Display, int (*)(Display*)> display(XOpenDisplay(nullptr), XCloseDisplay);
  if (!display) throw std::runtime_error("cannot open the display that DISPLAY names, " + name);

  constexpr std::array<KeyCode, 4> kMovementKeyCodes{25, 38, 39, 40};
  DisplayInfo info;
  for (std::size_t i = 0; i < kMovementKeyCodes.size(); ++i) {
    // SFML too names a key by its first layout. An ASCII character is its own KeySym.
    const KeySym symbol = XkbKeycodeToKeysym(display.get(), kMovementKeyCodes.at(i), 0, 0);
    info.movement_keys.at(i) = static_cast<char>(symbol < 0x80 ? symbol : 0);
  }
  return info;
}

}  // namespace drover
