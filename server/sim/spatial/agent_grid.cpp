#include "server/sim/spatial/agent_grid.h"

#include <array>

namespace drover {
namespace {

/// As a share of a strip's height. With more, searches grow dearer than the sorts that are saved.
constexpr float kMaxSlack = 0.08F;
constexpr std::size_t kRowsForEachStray = 32;
/// Covers the rounding in a displacement.
constexpr float kSlackMargin = 1.001F;

}  // namespace

void AgentGrid::update(Agents& agents, const StripRule& rule, const Execution& execution, Kinematics& spare_kinematics,
                       std::vector<Tag>& spare_tags) {
  measure(agents, execution);
  const float height = best_height(rule);
  const bool has_fitting_strips = height < 2 * strip_height_ && strip_height_ < 2 * height;
  if (has_fitting_strips && strays_.size() * kRowsForEachStray <= agents.size()) return index_strays(agents);

  strip_height_ = height;
  grid_.build(agents.now.x, agents.now.y, strip_height_, execution.parallel_for);
  agents.reorder(grid_.order(), execution, spare_kinematics, spare_tags);
  anchor_x_ = agents.now.x;
  anchor_y_ = agents.now.y;
  slack_ = 0;
  strays_.clear();
}

void AgentGrid::track(const Agents& agents, const Execution& execution) {
  measure(agents, execution);
  index_strays(agents);
}

/// Goes by the median width that a group of rows had at the last sort, so it follows the density where the agents are.
float AgentGrid::best_height(const StripRule& rule) const {
  std::array<float, 31> widths{};
  std::size_t count = 0;
  for (std::size_t i = 0; i < widths.size() && anchor_x_.size() > rule.group; ++i) {
    const std::size_t row = (anchor_x_.size() - rule.group) * i / widths.size();
    const float width = anchor_x_[row + rule.group] - anchor_x_[row];
    if (width > 0) widths.at(count++) = width;  // otherwise the group runs from one strip into the next
  }
  if (count == 0) return std::sqrt(rule.min_height * rule.max_height);
  std::ranges::sort(std::span(widths).first(count));
  return std::clamp(std::sqrt(strip_height_ * widths.at(count / 2)), rule.min_height, rule.max_height);
}

void AgentGrid::measure(const Agents& agents, const Execution& execution) {
  Displacements moved =
      find_displacements({anchor_x_, anchor_y_}, {agents.now.x, agents.now.y}, kMaxSlack * strip_height_, execution);
  rows_ = agents.size();
  slack_ = moved.usual * kSlackMargin;
  strays_ = std::move(moved.outliers);
  for (auto row = static_cast<Row>(anchor_x_.size()); row < rows_; ++row) strays_.push_back(row);
}

void AgentGrid::index_strays(const Agents& agents) {
  stray_x_.resize(strays_.size());
  stray_y_.resize(strays_.size());
  for (std::size_t i = 0; i < strays_.size(); ++i) {
    stray_x_[i] = agents.now.x[strays_[i]];
    stray_y_[i] = agents.now.y[strays_[i]];
  }
  stray_grid_.build(stray_x_, stray_y_);
}

void AgentGrid::find_strays(const Box& box, std::vector<Row>& found) const {
  stray_grid_.for_each_run(box, [&](Run run) {
    for (const std::uint32_t i : stray_grid_.order().subspan(run.begin, run.end - run.begin)) {
      if (box.contains({stray_x_[i], stray_y_[i]})) found.push_back(strays_[i]);
    }
  });
  std::ranges::sort(found);
}

}  // namespace drover
