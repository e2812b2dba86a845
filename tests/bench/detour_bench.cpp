// The Crowd workload on DetourCrowd, set up to do as little as it can: one polygon, and its lowest quality of
// avoidance.
#include <DetourCrowd.h>
#include <DetourNavMeshBuilder.h>
#include <benchmark/benchmark.h>

#include <array>

#include "tests/support/workloads.h"

namespace drover {
namespace {

bool make_square_mesh(float side, dtNavMesh& mesh) {
  const auto cells = static_cast<unsigned short>(side);
  const std::array<unsigned short, 12> corners{0, 0, 0, 0, 0, cells, cells, 0, cells, cells, 0, 0};
  constexpr unsigned short kBorder = 0x800f;
  const std::array<unsigned short, 8> polygon{0, 1, 2, 3, kBorder, kBorder, kBorder, kBorder};
  const unsigned short flags = 1;
  const unsigned char area = 0;
  dtNavMeshCreateParams params{};
  params.verts = corners.data();
  params.vertCount = params.nvp = 4;
  params.polys = polygon.data();
  params.polyFlags = &flags;
  params.polyAreas = &area;
  params.polyCount = 1;
  params.bmax[0] = params.bmax[2] = side;
  params.bmax[1] = params.cs = params.ch = params.walkableHeight = params.walkableClimb = 1;
  unsigned char* data = nullptr;
  int size = 0;
  return dtCreateNavMeshData(&params, &data, &size) && dtStatusSucceed(mesh.init(data, size, DT_TILE_FREE_DATA));
}

void detour_crowd(benchmark::State& state) {
  const Definition definition = crowd_workload(100);
  const KindDefinition& kind = definition.kinds.front();
  dtNavMesh mesh;
  dtCrowd crowd;
  if (!make_square_mesh(definition.world.size.x, mesh) ||
      !crowd.init(static_cast<int>(definition.spawns.size()), kind.radius, &mesh)) {
    return state.SkipWithError("Detour could not be set up");
  }
  dtObstacleAvoidanceParams low = *crowd.getObstacleAvoidanceParams(0);
  low.velBias = 0.5F;
  low.adaptiveDivs = 5;
  low.adaptiveRings = 2;
  low.adaptiveDepth = 1;
  crowd.setObstacleAvoidanceParams(0, &low);
  const dtCrowdAgentParams params{.radius = kind.radius,
                                  .height = 2,
                                  .maxAcceleration = kind.max_force,
                                  .maxSpeed = kind.max_speed,
                                  .collisionQueryRange = 12 * kind.radius,
                                  .pathOptimizationRange = 30 * kind.radius,
                                  .separationWeight = 2,
                                  .updateFlags = DT_CROWD_OBSTACLE_AVOIDANCE | DT_CROWD_SEPARATION};
  for (const SpawnDefinition& spawn : definition.spawns) {
    const int agent = crowd.addAgent(std::array{spawn.at.value().x, 0.F, spawn.at.value().y}.data(), &params);
    crowd.requestMoveTarget(agent, crowd.getAgent(agent)->corridor.getFirstPoly(),
                            std::array{spawn.goal.value().x, 0.F, spawn.goal.value().y}.data());
  }
  while (state.KeepRunning()) crowd.update(0.1F, nullptr);

  double moving = 0;
  for (int i = 0; i < crowd.getAgentCount(); ++i)
    moving += length({crowd.getAgent(i)->vel[0], crowd.getAgent(i)->vel[2]}) > 0.1F ? 1 : 0;
  state.counters["per_agent_tick"] = {10'000,
                                      benchmark::Counter::kIsIterationInvariantRate | benchmark::Counter::kInvert};
  state.counters["moving"] = moving;
}
BENCHMARK(detour_crowd)->Iterations(300)->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace drover
