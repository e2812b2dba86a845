#include "client/viewer/hud.h"

#include <fmt/format.h>
#include <imgui.h>

#include <numeric>

#include "client/viewer/scene.h"

namespace drover {
namespace {

constexpr float kMargin = 10;

/// Never as a format: names and reasons come from the network.
void text(const std::string& line) { ImGui::TextUnformatted(line.c_str()); }

/// `anchor` runs from (0, 0) at the top left of the window to (1, 1) at the bottom right.
template <typename Content>
void panel(const char* name, Vec2 anchor, const Content& content) {
  const ImVec2 screen = ImGui::GetIO().DisplaySize;
  ImGui::SetNextWindowPos(
      {kMargin + anchor.x * (screen.x - 2 * kMargin), kMargin + anchor.y * (screen.y - 2 * kMargin)}, ImGuiCond_Always,
      {anchor.x, anchor.y});
  ImGui::SetNextWindowBgAlpha(0.75F);
  ImGui::Begin(name, nullptr,
               ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoInputs | ImGuiWindowFlags_AlwaysAutoResize);
  content();
  ImGui::End();
}

void draw_legend(const WorldInfo& world, std::span<const AgentView> agents) {
  constexpr std::size_t kMostRows = 16;
  constexpr float kIcon = 13;
  std::vector<std::size_t> counts(world.kinds.size());
  for (const AgentView& agent : agents) ++counts[agent.kind];
  for (std::size_t id = 0; id < std::min(world.kinds.size(), kMostRows); ++id) {
    const KindInfo& kind = world.kinds[id];
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    Mesh icon;
    add_figure(kind.figure, {corner.x + kIcon / 2, corner.y + kIcon / 2}, {1, 0}, kIcon * 0.38F, Rgba::of(kind.color),
               icon);
    ImDrawList& list = *ImGui::GetWindowDrawList();
    list.PrimReserve(static_cast<int>(icon.vertices().size()), static_cast<int>(icon.vertices().size()));
    for (const Mesh::Vertex& vertex : icon.vertices()) {
      list.PrimVtx({vertex.position.x, vertex.position.y}, ImGui::GetFontTexUvWhitePixel(),
                   ImColor(vertex.color.r, vertex.color.g, vertex.color.b));
    }
    ImGui::Dummy({kIcon, kIcon});
    ImGui::SameLine();
    text(fmt::format("{:<10}{:>5}", kind.name, counts[id]));
  }
}

}  // namespace

std::string describe(const Client& client, const Endpoint& server) {
  const ClientSession* session = client.session();
  if (client.state() == Client::State::kPlaying) {
    const std::uint32_t player = session->epoch()->player_id;
    return fmt::format("{} on {} by {}", player != 0 ? fmt::format("player {}", player) : "spectating",
                       server.to_text(), session->uses_udp() ? "UDP" : "WebSocket");
  }
  if (client.problem().empty()) return fmt::format("connecting to {}", server.to_text());
  return fmt::format("no connection to {}: {}; trying again", server.to_text(), client.problem());
}

void Hud::observe(const Client& client, Time now) {
  const double seconds = to_seconds(now - sampled_);
  if (seconds < 1. / kSamplesPerSecond) return;
  const bool playing = client.state() == Client::State::kPlaying;
  const SessionCounters counters = playing ? client.session()->counters() : SessionCounters{};
  if (counters.bytes_in < counted_.bytes_in) counted_ = {};
  const auto push = [](Series& series, double value) {
    std::ranges::rotate(series, series.begin() + 1);
    series.back() = static_cast<float>(value);
  };
  push(round_trip_ms_, playing ? 1000 * client.session()->epoch()->timeline.round_trip_s() : 0);
  push(delay_ms_, playing ? 1000 * client.session()->epoch()->timeline.delay_s() : 0);
  push(snapshots_per_second_, static_cast<double>(counters.snapshots - counted_.snapshots) / seconds);
  push(kb_per_second_, static_cast<double>(counters.bytes_in - counted_.bytes_in) / seconds / 1000);
  samples_ = counted_.snapshots > 0 ? samples_ + 1 : 0;
  counted_ = counters;
  sampled_ = now;
}

float Hud::last_second(const Series& series) const {
  const auto count = static_cast<std::ptrdiff_t>(std::clamp<std::size_t>(samples_, 1, kSamplesPerSecond));
  return std::accumulate(series.end() - count, series.end(), 0.F) / static_cast<float>(count);
}

void Hud::draw_status(const ClientSession& session, std::size_t agents) const {
  text(fmt::format("{} | round trip {:.0f} ms | {:.0f} snapshots/s | {:.1f} kB/s | {} in view | caught {}",
                   session.uses_udp() ? "UDP" : "WebSocket", round_trip_ms_.back(), last_second(snapshots_per_second_),
                   last_second(kb_per_second_), agents, session.counters().catches));
}

void Hud::draw_graph(const ClientSession& session) const {
  const auto plot = [](const char* label, const Series& series, float value) {
    const float top = std::max(*std::ranges::max_element(series) * 1.2F, 1.F);
    text(fmt::format("{:<30}{:>7.1f}", label, value));
    ImGui::PushID(label);
    ImGui::PlotLines("", series.data(), static_cast<int>(series.size()), 0, nullptr, 0, top, {260, 36});
    ImGui::PopID();
  };
  plot("round trip, ms", round_trip_ms_, round_trip_ms_.back());
  plot("interpolation delay, ms", delay_ms_, delay_ms_.back());
  plot("snapshots a second", snapshots_per_second_, last_second(snapshots_per_second_));
  plot("received, kB/s", kb_per_second_, last_second(kb_per_second_));
  text(fmt::format("last {} s; {} corrections", kSamples / kSamplesPerSecond, session.counters().corrections));
}

void Hud::draw(const Client& client, const Endpoint& server, std::span<const AgentView> agents) const {
  if (client.state() != Client::State::kPlaying)
    return panel("problem", {0.5F, 0.5F}, [&] { text(describe(client, server)); });
  if (!show_panels_) return;
  const ClientSession& session = *client.session();
  panel("status", {0, 0}, [&] { draw_status(session, agents.size()); });
  panel("legend", {1, 0}, [&] { draw_legend(session.epoch()->world, agents); });
  panel("keys", {0, 1},
        [] { text("WASD, arrows or click: move | wheel, + -: zoom | N: network | H: hide | Esc: quit"); });
  if (show_graph_) panel("network", {1, 1}, [&] { draw_graph(session); });
}

}  // namespace drover
