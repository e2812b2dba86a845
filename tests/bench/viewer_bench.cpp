#include <benchmark/benchmark.h>

#include "tests/client/viewer/viewer_rig.h"
#include "tests/support/workloads.h"

namespace drover {
namespace {

/// One frame in sixty a second, with 20,000 agents on the screen: decoding snapshots, interpolating, and making every
/// triangle. The panels and OpenGL's drawing are left out. With `inspecting`, an agent is explained, the pointer is
/// over the crowd and trails are on.
void viewer_frame(benchmark::State& state, bool inspecting) {
  constexpr int kAgents = 20'000;
  ViewerRig viewer(stream_workload(kAgents), {.spectator = true, .admin_token = inspecting ? "token" : ""},
                   {.client_budget = 4'000'000, .max_camera_radius = 1000});
  viewer.run(2);
  viewer.run(1, {.zoom_steps = -15});
  viewer.inspector().layers.trails = true;
  viewer.inspector().select(1);
  const Controls controls{.pointer = {400, 300}, .pointing = true};
  viewer.run(240, controls);

  const std::uint64_t deferred = viewer.session().counters().deferred;
  while (state.KeepRunning()) {
    state.PauseTiming();
    viewer.serve();
    state.ResumeTiming();
    viewer.present(controls);
  }
  const Box screen = viewer.presenter.camera().bounds();
  state.counters["on_screen"] = static_cast<double>(std::ranges::count_if(
      viewer.presenter.agents(), [&](const AgentView& agent) { return screen.contains(agent.position); }));
  state.counters["deferred"] = static_cast<double>(viewer.session().counters().deferred - deferred);
  state.counters["vertices"] = static_cast<double>(viewer.presenter.draw_list().mesh.vertices().size());
}
BENCHMARK_CAPTURE(viewer_frame, watching, false)->Iterations(300)->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(viewer_frame, inspecting, true)->Iterations(300)->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace drover
