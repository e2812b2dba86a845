// Where a tick's time goes.
#include <fmt/format.h>

#include <numeric>

#include "client/viewer/panels/tabs.h"
#include "client/viewer/panels/widgets.h"

namespace drover {
namespace {

float total_of(const std::vector<float>& sample) { return std::accumulate(sample.begin(), sample.end(), 0.F); }
std::uint32_t system_color(std::size_t index) { return behavior_color(false, static_cast<std::uint32_t>(index)); }

/// A column for each sample, newest at the right, stacked by system.
void draw_stack(const TickTimes& times, float top_ms) {
  ImGui::Dummy({ImGui::GetContentRegionAvail().x, 150});
  const Box plot{from_imgui(ImGui::GetItemRectMin()), from_imgui(ImGui::GetItemRectMax())};
  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.AddRectFilled(to_imgui(plot.min), to_imgui(plot.max), to_color(kFieldColor, 0.6F), 4);
  const float width = plot.size().x / TickTimes::kSamples;
  float x = plot.max.x - width * static_cast<float>(times.samples().size());
  for (const std::vector<float>& sample : times.samples()) {
    float y = plot.max.y;
    for (std::size_t i = 0; i < sample.size(); ++i) {
      const float above = y - sample[i] / top_ms * plot.size().y;
      list.AddRectFilled({x, above}, {x + width, y}, to_color(system_color(i), 0.9F));
      y = above;
    }
    x += width;
  }
  list.AddText({plot.min.x + 6, plot.min.y + 3}, to_color(kFaintColor), fmt::format("{:.3g} ms", top_ms).c_str());
}

}  // namespace

void draw_timing_tab(const WorldInfo& world, const TickTimes& times) {
  constexpr std::size_t kAveraged = 4;
  heading("Tick time by system");
  if (times.samples().empty()) return paragraph("Waiting for the world to tick.");
  float top_ms = 1e-3F;
  for (const std::vector<float>& sample : times.samples()) top_ms = std::max(top_ms, total_of(sample));
  draw_stack(times, 1.15F * top_ms);

  std::vector<float> mean(times.names().size());
  const std::size_t count = std::min(times.samples().size(), kAveraged);
  for (std::size_t age = 1; age <= count; ++age) {
    for (std::size_t i = 0; i < mean.size(); ++i)
      mean[i] += times.samples()[times.samples().size() - age][i] / static_cast<float>(count);
  }
  const float total_ms = std::max(total_of(mean), 1e-9F);
  for (std::size_t i = mean.size(); i-- > 0;)
    reading(times.names()[i], fmt::format("{:.3f} ms", mean[i]), mean[i] / total_ms, system_color(i));
  const float period_ms = 1000 / static_cast<float>(world.tick_rate);
  reading("in all", fmt::format("{:.3f} ms, {:.1f}% of a tick", total_ms, 100 * total_ms / period_ms));
}

}  // namespace drover
