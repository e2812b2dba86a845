// The part of ReplicationServer that makes frames, and has each session send them.
#include "server/replication/replication_server.h"

namespace drover {

void ReplicationServer::publish(const std::function<void(Frame&)>& capture, Time due, const ParallelFor& parallel_for) {
  owed_.clear();
  if (sessions_ == 0 && !keeps_frames_) return context_.history.skip();
  context_.history.push([&](Frame& frame) {
    capture(frame);
    frame.due = due;
  });
  context_.shared_deltas.prepare(context_.history, context_.world.tick_rate, parallel_for);

  // Clients are served in order of position: neighbours see the same agents, which are then still in the cache.
  std::vector<std::tuple<int, float, ConnectionId>> places;
  places.reserve(sessions_);
  const float band = std::max(2 * context_.world.view_radius, 1.F);
  for (auto& [id, client] : clients_) {
    if (!client.session) continue;
    const Vec2 center = client.session->prepare_snapshot(context_);
    places.emplace_back(static_cast<int>(center.y / band), center.x, id);
  }
  std::ranges::sort(places);
  for (const auto& place : places) owed_.push_back(std::get<ConnectionId>(place));
}

void ReplicationServer::send_snapshots(const SendBudget& budget, const ParallelFor& parallel_for) {
  const std::size_t share = (owed_.size() + budget.ticks_left - 1) / budget.ticks_left;
  std::vector<Session*> served(owed_.size());
  std::atomic<std::size_t> next = 0;  // clients are served in order, whatever order the jobs run in
  for_each_index(parallel_for, owed_.size(), [&](std::size_t /*job*/) {
    const std::size_t i = next++;
    if (i >= share && !(budget.has_time && budget.has_time())) return;
    const auto client = clients_.find(owed_[i]);
    if (client == clients_.end() || !client->second.session) return;
    served[i] = &*client->second.session;
    served[i]->send_snapshot(context_, budget.now);
  });

  std::size_t kept = 0;
  for (std::size_t i = 0; i < served.size(); ++i) {
    if (served[i] != nullptr) {
      const CongestionControl::PartCounts counts = served[i]->take_part_counts();
      totals_.parts.delivered += counts.delivered;
      totals_.parts.lost += counts.lost;
    } else if (i >= share) {
      owed_[kept] = owed_[i];
      ++kept;
    }
  }
  owed_.resize(kept);
}

}  // namespace drover
