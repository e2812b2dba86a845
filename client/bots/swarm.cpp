#include "client/bots/swarm.h"

#include <fmt/format.h>

#include <ctime>
#include <thread>

#include "client/bots/report.h"
#include "common/program/http_get.h"
#include "common/program/status_line.h"

namespace drover {
namespace {

constexpr Duration kPassInterval = std::chrono::milliseconds(2);
constexpr std::size_t kManyBots = 200;
constexpr double kJoinsPerSecond = 500;

struct StatusSample {
  std::optional<ServerStatus> status;
  Time taken;
};

StatusSample sample_status(const Endpoint& server) {
  const HttpReply reply = http_call({.host = server.host,
                                     .port = server.port,
                                     .path = "/v1/status",
                                     .tls = server.tls,
                                     .timeout = std::chrono::seconds(1)});
  return {parse_status(reply.body), Clock::now()};
}

std::optional<ServerFigures> compare(const StatusSample& first, const StatusSample& last) {
  if (!first.status || !last.status || last.status->tick <= first.status->tick) return std::nullopt;
  const double ticks = last.status->tick - first.status->tick;
  return ServerFigures{ticks / to_seconds(last.taken - first.taken),
                       100 * (last.status->late_ticks - first.status->late_ticks) / ticks, last.status->tick_p50_ms,
                       last.status->tick_p99_ms};
}

class Swarm {
 public:
  Swarm(const SwarmOptions& options, LoadTestResults& results)
      : options_(options),
        results_(results),
        ramp_(options.ramp.value_or(
            std::min(from_seconds(static_cast<double>(options.bots) / kJoinsPerSecond), options.duration / 2))) {}

  void run(const std::atomic<bool>& stop) {
    StatusLine progress;
    for (Time due = start_; due < start_ + options_.duration && !stop; due += kPassInterval) {
      // Waiting on the sockets would wake this thread for every datagram, and take CPU from a server on the same
      // machine.
      if (bots_.size() > kManyBots) std::this_thread::sleep_until(due);
      network_.run_until(due);
      const Time now = Clock::now();
      results_.own_delay.add(now - due);
      due = std::max(due, now - kPassInterval);
      admit(now);
      due_.resize(bots_.size());
      for (std::size_t i = 0; i < bots_.size(); ++i) {
        if (now >= due_[i]) due_[i] = bots_[i]->update(Clock::now());
      }
      if (bots_.size() == options_.bots && std::ranges::none_of(bots_, &Bot::is_active)) break;
      if (progress.due()) draw(progress, now);
    }
    const Time end = Clock::now();
    results_.seconds = to_seconds(end - start_);
    for (const std::unique_ptr<Bot>& bot : bots_) bot->leave(end);
  }

  void drain_sockets() { network_.drain(std::chrono::seconds(2)); }

 private:
  void admit(Time now) {
    const double ramped = ramp_ > Duration::zero() ? to_seconds(now - start_) / to_seconds(ramp_) : 1;
    while (bots_.size() < options_.bots &&
           static_cast<double>(bots_.size()) <= ramped * static_cast<double>(options_.bots)) {
      ClientOptions client = options_.client;
      client.seed = static_cast<std::uint32_t>(bots_.size() + 1);
      client.session.name = fmt::format("bot {}", client.seed);
      if (!options_.tokens.empty()) client.session.token = options_.tokens.at(bots_.size());
      bots_.emplace_back(std::make_unique<Bot>(network_, std::move(client), options_.pattern, results_))->join(now);
    }
    for (; static_cast<double>(churned_ + 1) <= options_.churn * to_seconds(now - start_ - ramp_); ++churned_) {
      Bot& bot = *bots_[churned_ % bots_.size()];
      if (bot.is_playing()) bot.join(now);
    }
  }

  void draw(StatusLine& progress, Time now) const {
    std::uint64_t snapshots = results_.counters.snapshots;
    for (const std::unique_ptr<Bot>& bot : bots_) snapshots += bot->counters().snapshots;
    progress.draw(to_seconds(now - start_) / to_seconds(options_.duration),
                  fmt::format("{:.0f} s, {}/{} bots, {} snapshots, p99 {:.0f} ms, {} dropped", to_seconds(now - start_),
                              std::ranges::count_if(bots_, &Bot::is_playing), options_.bots, snapshots,
                              results_.input_latency.percentile_ms(0.99), results_.dropped));
  }

  const SwarmOptions& options_;
  LoadTestResults& results_;
  Duration ramp_;
  Time start_ = Clock::now();
  Network network_;
  std::vector<std::unique_ptr<Bot>> bots_;
  /// When each bot next needs an update. Kept outside Bot, so that an idle bot stays out of the cache.
  std::vector<Time> due_;
  std::size_t churned_ = 0;
};

}  // namespace

LoadTestResults run_swarm(const SwarmOptions& options, const std::atomic<bool>& stop) {
  LoadTestResults results{.bots = options.bots};
  const StatusSample first = sample_status(options.client.server);
  const std::clock_t cpu_before = std::clock();
  Swarm swarm(options, results);
  swarm.run(stop);
  results.cpu_share = static_cast<double>(std::clock() - cpu_before) / CLOCKS_PER_SEC / results.seconds;
  if (first.status) results.server = compare(first, sample_status(options.client.server));
  swarm.drain_sockets();
  return results;
}

}  // namespace drover
