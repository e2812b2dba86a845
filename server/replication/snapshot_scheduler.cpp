#include "server/replication/snapshot_scheduler.h"

namespace drover {
namespace {

constexpr std::size_t kClientsPerJob = 8;

template <typename Item>
void append(std::vector<Item>& from, std::vector<Item>& to) {
  to.insert(to.end(), std::make_move_iterator(from.begin()), std::make_move_iterator(from.end()));
}

}  // namespace

void SnapshotScheduler::on_frame(std::shared_ptr<const Frame> frame) {
  if (next_frame_) ++skipped_frames_;
  next_frame_ = std::move(frame);
  ++context_.frames_received;
}

void SnapshotScheduler::clear() {
  next_frame_.reset();
  round_.clear();
  served_ = 0;
  context_.history.clear();
  fog_.clear();
}

void SnapshotScheduler::begin_round(const ParallelFor& parallel_for) {
  context_.history.push(std::exchange(next_frame_, {}));
  context_.shared_deltas.prepare(context_.history, context_.world->tick_rate, parallel_for);
  if (context_.has_fog()) fog_.begin_frame(context_.history);

  // Clients are served in order of position: neighbours see the same agents, which are then still in the cache.
  round_.clear();
  served_ = 0;
  const float band_height = std::max(2 * context_.view_radius, 1.F);
  table_.for_each([&](Connection& client) {
    Session* session = client.admitted_session();
    if (session == nullptr || !session->may_see(context_.frames_received)) return;
    const Vec2 center = session->prepare_snapshot(context_, fog_);
    round_.push_back({static_cast<int>(center.y / band_height), center.x, client.id, &client});
  });
  std::ranges::sort(round_, {}, [](const Recipient& one) { return std::tuple(one.band, one.x, one.id); });
}

void SnapshotScheduler::send(std::size_t max_clients, Time now, const ParallelFor& parallel_for, Outbound& out) {
  if (!is_in_round() && next_frame_) begin_round(parallel_for);
  const std::span<const Recipient> batch =
      std::span(round_).subspan(served_, std::min(max_clients, round_.size() - served_));
  served_ += batch.size();
  const auto serve = [&](std::span<const Recipient> some, Outbound& to) {
    for (std::size_t i = 0; i < some.size(); ++i) {
      // The next clients' memory is fetched while this one is served.
      if (i + 2 < some.size()) prefetch(std::span(some[i + 2].client, 1));
      if (const Session* next = i + 1 < some.size() ? some[i + 1].client->admitted_session() : nullptr)
        next->prefetch_snapshot();
      if (Session* session = some[i].client->admitted_session()) session->send_snapshot(context_, now, to);
    }
  };

  if (parallel_for) {
    std::vector<Outbound> by_job((batch.size() + kClientsPerJob - 1) / kClientsPerJob);
    for_each_index(parallel_for, by_job.size(), [&](std::size_t job) {
      const std::span<const Recipient> rest = batch.subspan(job * kClientsPerJob);
      serve(rest.first(std::min(kClientsPerJob, rest.size())), by_job[job]);
    });
    for (Outbound& written : by_job) {
      append(written.messages, out.messages);
      append(written.datagrams, out.datagrams);
    }
  } else {
    serve(batch, out);
  }

  for (const Recipient& recipient : batch) {
    Session* session = recipient.client->admitted_session();
    const CongestionControl::PartCounts counts =
        session != nullptr ? session->take_part_counts() : CongestionControl::PartCounts{};
    part_counts_.delivered += counts.delivered;
    part_counts_.lost += counts.lost;
  }
}

}  // namespace drover
