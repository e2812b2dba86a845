#include "client/viewer/inspector/requests.h"

namespace drover {

void Requests::send_latest(const std::string& topic, Duration gap, Request request) {
  std::erase_if(waiting_, [&](const Entry& entry) { return entry.topic == topic; });
  waiting_.push_back({std::move(request), topic, gap});
}

void Requests::flush(Time now, const std::function<std::uint32_t(v1::Command)>& transmit) {
  std::erase_if(next_send_, [now](const auto& rest) { return rest.second <= now; });
  const auto is_held = [this](const std::string& topic) {
    return next_send_.contains(topic) ||
           std::ranges::any_of(unanswered_, [&](const auto& sent) { return sent.second.topic == topic; });
  };
  for (Entry& entry : std::exchange(waiting_, {})) {
    if (!entry.topic.empty() && is_held(entry.topic)) {
      waiting_.push_back(std::move(entry));
      continue;
    }
    if (!entry.topic.empty()) next_send_[entry.topic] = now + entry.gap;
    const std::uint32_t id = transmit(std::move(entry.request.command));
    unanswered_[id] = std::move(entry);
  }
}

void Requests::on_reply(const v1::Reply& reply) {
  const auto sent = unanswered_.extract(reply.id());
  if (sent.empty()) return;
  const Request& request = sent.mapped().request;
  if (reply.error().empty()) {
    if (request.on_done) request.on_done(reply);
  } else if (request.on_refused) {
    request.on_refused(reply);
  } else {
    notices_.add(reply.error(), Notices::Tone::kBad);
  }
}

void Requests::clear() {
  waiting_.clear();
  unanswered_.clear();
}

bool Requests::is_busy(std::string_view prefix) const {
  const auto matches = [prefix](const Entry& entry) { return entry.topic.starts_with(prefix); };
  return std::ranges::any_of(waiting_, matches) ||
         std::ranges::any_of(unanswered_, [&](const auto& sent) { return matches(sent.second); });
}

}  // namespace drover
