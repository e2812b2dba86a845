// The panel at the window's right: the tools and the tabs.
#pragma once

#include "client/viewer/presenter.h"

namespace drover {

class InspectorPanel {
 public:
  void draw(const ClientSession::Epoch& epoch, Presenter& presenter);

 private:
  enum class Tab : std::uint8_t { kAgent, kOverlays, kKinds, kWorld, kTiming };

  void draw_tabs(const WorldInfo& world, Presenter& presenter);

  Tab tab_ = Tab::kAgent;
  std::uint32_t selected_ = 0;
  std::string clone_name_;
};

}  // namespace drover
