// A world of steering agents: commands go in, ticks pass, and events come out.
#pragma once

#include <memory>
#include <span>

#include "server/sim/commands/command.h"
#include "server/sim/core/agents.h"
#include "server/sim/core/event.h"
#include "server/sim/core/execution.h"
#include "server/sim/core/explanation.h"
#include "server/sim/core/values.h"
#include "server/sim/spatial/queries.h"

namespace drover {

class Names;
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
  /// Has `journal` told of each command that is carried out from now on.
  void set_journal(std::function<void(const Command&)> journal) { journal_ = std::move(journal); }

  /// Calls `lap`, if there is one, after each system with its name, which is a literal.
  void step(const std::function<void(std::string_view)>& lap = {});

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

  [[nodiscard]] std::uint32_t agent_count() const;
  [[nodiscard]] std::optional<AgentInfo> agent(AgentId id) const;
  [[nodiscard]] AgentInfo living_agent(AgentId id, const std::string& key) const;
  void for_each_agent(const std::function<void(const AgentInfo&)>& visit) const;
  [[nodiscard]] std::uint32_t roster_size() const;
  void read_roster(std::uint32_t first, std::span<AgentInfo> out) const;
  [[nodiscard]] std::optional<Body> find(AgentId id) const;
  /// By rising id.
  [[nodiscard]] std::vector<Body> players() const;
  /// Empty unless it is a player who gave one.
  [[nodiscard]] std::string_view name_of(AgentId id) const;
  [[nodiscard]] std::uint32_t population(KindId id) const;
  /// Throws DefinitionError about `key` if there is no such kind.
  [[nodiscard]] KindId kind_named(const std::string& name, const std::string& key) const;
  [[nodiscard]] const Names& names() const;
  [[nodiscard]] std::span<const float> values() const;

  /// For the queries. It is good for as long as the world is.
  [[nodiscard]] SpatialQuery spatial_query() const;

  // These leave the world just as it was; see rehearsal.h.
  [[nodiscard]] std::optional<Explanation> explain(AgentId id);
  [[nodiscard]] std::vector<Vec2> sample_fields(std::span<const std::uint32_t> fields, std::span<const Vec2> points);
  [[nodiscard]] std::vector<Vec2> sample_flow(AgentId id, std::span<const Vec2> points) const;

 private:
  std::unique_ptr<State> state_;
  std::function<void(const Command&)> journal_;
};

}  // namespace drover
