#include "server/replication/shared_deltas.h"

namespace drover {
namespace {

/// Fills the table, and returns the header that would have suited its entries best.
compact::Header encode_all(const Frame& now, const Frame& then, std::uint32_t age, std::uint32_t tick_rate,
                           SharedDeltas::Table& table) {
  const compact::Predictor predictor(now.tick - then.tick, tick_rate);
  compact::DeltaMaker deltas(table.header);
  table.entries.resize(std::min(now.agents.size(), then.agents.size()));
  const std::span<const AgentState> agents = now.agents;
  const std::span<const AgentState> baselines = then.agents;
  for (std::size_t slot = 0; compact::Entry & entry : table.entries) {
    entry = deltas.delta(slot, agents[slot], baselines[slot], age, predictor);
    ++slot;
  }
  return deltas.tuned();
}

}  // namespace

void SharedDeltas::prepare(const History& history, std::uint32_t tick_rate, const ParallelFor& parallel_for) {
  std::vector<std::uint32_t> wanted;
  for (std::uint32_t age = 1; age < ages_.size(); ++age) {
    const std::size_t demand = ages_.at(age).demand.exchange(0);
    const bool worth_sharing = 2 * demand > history.newest().agents.size();
    if (worth_sharing && history.frame_at_age(age) != nullptr) {
      wanted.push_back(age);
    } else {
      ages_.at(age).table = {};
    }
  }
  for_each_index(parallel_for, wanted.size(), [&](std::size_t i) {
    Age& age = ages_.at(wanted[i]);
    age.table.header = age.tuned;
    age.tuned = encode_all(history.newest(), *history.frame_at_age(wanted[i]), wanted[i], tick_rate, age.table);
  });
}

}  // namespace drover
