// The part of the hub that makes frames, and has each session send them.
#include "server/replication/hub.h"

namespace drover {

void Hub::publish(const std::function<void(Frame&)>& capture, Time due, const ParallelFor& parallel_for) {
  owed_.clear();
  if (sessions_ == 0 && !keeps_frames_) return stage_.history.skip();
  stage_.history.push([&](Frame& frame) {
    capture(frame);
    frame.due = due;
  });
  stage_.shared_deltas.prepare(stage_.history, stage_.world.tick_rate, parallel_for);

  // Neighbours see the same agents, which are still in the cache if one follows another.
  std::vector<std::tuple<int, float, ConnectionId>> places;
  places.reserve(sessions_);
  const float band = std::max(2 * stage_.world.view_radius, 1.F);
  for (auto& [id, client] : clients_) {
    if (!client.session) continue;
    const Vec2 center = client.session->owe_snapshot(stage_);
    places.emplace_back(static_cast<int>(center.y / band), center.x, id);
  }
  std::ranges::sort(places);
  for (const auto& place : places) owed_.push_back(std::get<ConnectionId>(place));
}

void Hub::serve(const Shift& shift, const ParallelFor& parallel_for) {
  const std::size_t share = (owed_.size() + shift.shifts_left - 1) / shift.shifts_left;
  std::vector<Session*> served(owed_.size());
  std::atomic<std::size_t> next = 0;  // they are served in turn, whatever order the jobs run in
  for_each_index(parallel_for, owed_.size(), [&](std::size_t /*job*/) {
    const std::size_t i = next++;
    if (i >= share && !(shift.has_time && shift.has_time())) return;
    const auto client = clients_.find(owed_[i]);
    if (client == clients_.end() || !client->second.session) return;
    served[i] = &*client->second.session;
    served[i]->send_snapshot(stage_, shift.now);
  });

  std::size_t kept = 0;
  for (std::size_t i = 0; i < served.size(); ++i) {
    if (served[i] != nullptr) {
      const Congestion::Fates fates = served[i]->take_fates();
      totals_.parts.delivered += fates.delivered;
      totals_.parts.lost += fates.lost;
    } else if (i >= share) {
      owed_[kept++] = owed_[i];
    }
  }
  owed_.resize(kept);
}

}  // namespace drover
