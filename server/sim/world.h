// A world of steering agents: commands go in, ticks pass, and events come out.
#pragma once

#include <memory>
#include <span>

#include "server/sim/agents.h"
#include "server/sim/command.h"
#include "server/sim/event.h"
#include "server/sim/execution.h"

namespace drover {

struct State;

/// The same definition and commands give the same bits, on any processor and any number of threads.
class World {
 public:
  /// Checks the definition and makes its spawns. Throws DefinitionError.
  explicit World(Definition definition, Execution execution = {});
  World(World&& other) noexcept;
  World& operator=(World&& other) noexcept;
  World(const World&) = delete;
  World& operator=(const World&) = delete;
  ~World();

  Outcome apply(const Command& command);
  void step();

  /// What has happened since `clear_events`, in order.
  [[nodiscard]] std::span<const Event> events() const;
  void clear_events();

  /// How many steps have been taken.
  [[nodiscard]] std::uint64_t tick() const;
  [[nodiscard]] std::uint64_t hash() const;

  [[nodiscard]] const Definition& definition() const;
  [[nodiscard]] const Arena& arena() const;
  /// Includes the players' kind, and has every colour and figure chosen.
  [[nodiscard]] const KindDefinition& kind(KindId id) const;
  [[nodiscard]] std::size_t kind_count() const;

  [[nodiscard]] const Agents& agents() const;
  [[nodiscard]] std::optional<Body> find(AgentId id) const;
  /// By rising id.
  [[nodiscard]] std::vector<Body> players() const;

 private:
  std::unique_ptr<State> state_;
};

}  // namespace drover
