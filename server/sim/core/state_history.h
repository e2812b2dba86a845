// Each agent's last few changes of state, for explaining it. Nothing in a world's future depends on them.
#pragma once

#include <memory>
#include <string>
#include <unordered_map>
#include <vector>

#include "server/sim/definition/ids.h"

namespace drover {

/// A way from one state to another, in words, so that it stays true after the kind has been redefined.
struct StateChangeLabel {
  enum class Measures : std::uint8_t { kNothing, kDistance, kValue };

  std::string from;
  std::string to;
  std::string cause;
  Measures measures = Measures::kNothing;
};

/// What a transition found when it held.
struct Evidence {
  AgentId other = kNoAgent;
  float amount = 0;  ///< What the label says that it measures.
};

struct StateChangeRecord {
  std::uint64_t tick = 0;
  std::shared_ptr<const StateChangeLabel> label;
  Evidence evidence;
};

/// It holds nothing for an agent that has never changed its state.
class StateHistory {
 public:
  static constexpr std::size_t kKept = 6;

  void add(AgentId agent, StateChangeRecord record) {
    std::vector<StateChangeRecord>& records = by_agent_[agent];
    if (records.size() == kKept) records.erase(records.begin());
    records.push_back(std::move(record));
  }

  void forget(AgentId agent) { by_agent_.erase(agent); }

  /// Oldest first.
  [[nodiscard]] std::vector<StateChangeRecord> of(AgentId agent) const {
    const auto found = by_agent_.find(agent);
    return found != by_agent_.end() ? found->second : std::vector<StateChangeRecord>();
  }

 private:
  std::unordered_map<AgentId, std::vector<StateChangeRecord>> by_agent_;
};

}  // namespace drover
