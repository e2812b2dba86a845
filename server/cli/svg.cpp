#include "server/cli/svg.h"

#include <fmt/format.h>

#include <map>

namespace drover {
namespace {

constexpr float kWidth = 640;
constexpr float kMaxHeight = 640;
constexpr float kBand = 26;  ///< The height of the legend and of the caption.
constexpr float kInset = 10;

std::string escaped(std::string_view text) {
  std::string safe;
  for (const char letter : text) {
    const bool markup = letter == '<' || letter == '>' || letter == '&';
    if (static_cast<unsigned char>(letter) < ' ') continue;  // XML cannot hold control characters
    safe += markup ? fmt::format("&#{};", static_cast<int>(letter)) : std::string(1, letter);
  }
  return safe;
}

/// The largest of 1, 2, 5, 10, 20... that is at most `limit`.
float round_length(float limit) {
  const float power = std::pow(10.F, std::floor(std::log10(limit)));
  for (const float step : {5.F, 2.F}) {
    if (power * step <= limit) return power * step;
  }
  return power;
}

}  // namespace

std::string css(Color color) { return fmt::format("#{:06x}", color.rgb); }

Svg::Svg(const Box& view) : view_(view), scale_(std::min(kWidth / view.size().x, kMaxHeight / view.size().y)) {
  const Vec2 spare{(kWidth / scale_ - view.size().x) / 2, 0};
  view_ = {view.min - spare, view.max + spare};
}

std::string Svg::coordinates(std::span<const Vec2> points) const {
  std::string text;
  for (const Vec2 point : points) {
    const Vec2 place = (point - view_.min) * scale_;
    fmt::format_to(std::back_inserter(text), "{}{:.1f},{:.1f}", text.empty() ? "" : " ", place.x, place.y);
  }
  return text;
}

void Svg::line(std::span<const Vec2> points, std::string_view style) {
  shapes_ += fmt::format("<polyline points=\"{}\" fill=\"none\" {}/>\n", coordinates(points), style);
}

void Svg::polygon(std::span<const Vec2> points, std::string_view style) {
  shapes_ += fmt::format("<polygon points=\"{}\" {}/>\n", coordinates(points), style);
}

void Svg::circle(Vec2 center, float radius, std::string_view style) {
  const Vec2 place = (center - view_.min) * scale_;
  shapes_ +=
      fmt::format("<circle cx=\"{:.1f}\" cy=\"{:.1f}\" r=\"{:.1f}\" {}/>\n", place.x, place.y, radius * scale_, style);
}

void Svg::obstacle(const Obstacle& obstacle) {
  constexpr std::string_view kSolid = R"(fill="#39414f" stroke="#7c879b")";
  switch (obstacle.shape) {
    case Obstacle::Shape::kCircle: return circle(obstacle.points.front(), obstacle.radius, kSolid);
    case Obstacle::Shape::kPolygon: return polygon(obstacle.points, kSolid);
    case Obstacle::Shape::kWall: return line(obstacle.points, R"(stroke="#9aa5b8" stroke-width="2")");
  }
}

void Svg::box(const Box& box, std::string_view style) {
  polygon(std::array<Vec2, 4>{{box.min, {box.max.x, box.min.y}, box.max, {box.min.x, box.max.y}}}, style);
}

void Svg::ground(Vec2 size, const TileMap* tiles) {
  box({{}, size}, R"(fill="#1a202a" stroke="#39414f")");
  if (tiles == nullptr) return;
  std::map<std::string_view, std::string> outlines;  // by colour
  tiles->for_each_run(view_, [&](const Box& run, std::uint8_t cost) {
    const std::string_view terrain = cost > TileMap::kOrdinary ? "#42352a" : "#2a323e";
    const Vec2 corner = run.min / tiles->cell_size();
    fmt::format_to(std::back_inserter(outlines[cost == TileMap::kBlocked ? "#4b5567" : terrain]),
                   "M{:.0f} {:.0f}h{:.0f}v1h-{:.0f}z", corner.x, corner.y, run.size().x / tiles->cell_size(),
                   run.size().x / tiles->cell_size());
  });
  for (const auto& [color, outline] : outlines) {
    shapes_ += fmt::format("<path transform=\"translate({} {}) scale({})\" fill=\"{}\" d=\"{}\"/>\n",
                           -view_.min.x * scale_, -view_.min.y * scale_, scale_ * tiles->cell_size(), color, outline);
  }
}

void Svg::path(const PathDefinition& path) {
  std::vector<Vec2> points = path.points;
  if (path.loop) points.push_back(points.front());
  line(points, R"(stroke="#66728a" stroke-dasharray="3 4")");
}

void Svg::text(Vec2 place, std::string_view words) {
  const Vec2 pixel = (place - view_.min) * scale_;
  shapes_ += fmt::format("<text x=\"{:.1f}\" y=\"{:.1f}\" text-anchor=\"middle\" font-size=\"10\">{}</text>\n", pixel.x,
                         pixel.y, escaped(words));
}

void Svg::label(std::string_view text, Color color) {
  constexpr float kLetterWidth = 7.5F;
  const float left = kInset + legend_x_;
  legend_x_ += 26 + kLetterWidth * static_cast<float>(text.size());
  if (legend_x_ > kWidth) return;
  legend_ += fmt::format("<circle cx=\"{}\" cy=\"13\" r=\"4\" fill=\"{}\"/><text x=\"{}\" y=\"17\">{}</text>\n",
                         left + 4, css(color), left + 13, escaped(text));
}

std::string Svg::finish(std::string_view caption) const {
  const float height = std::ceil(view_.size().y * scale_);
  const float bar = round_length(100 / scale_);
  return fmt::format(
      R"svg(<svg xmlns="http://www.w3.org/2000/svg" width="{0}" height="{1}" viewBox="0 0 {0} {1}" font-family="sans-serif" font-size="12" fill="#c9d1de" stroke-linejoin="round" stroke-linecap="round">
<rect width="100%" height="100%" fill="#12161d"/>
<svg y="{2}" width="{0}" height="{3}">
{4}</svg>
{5}<g transform="translate({6} {7})"><path d="M0 -4h{8:.1f}" stroke="#c9d1de"/><text x="{9:.1f}">{10:g} m</text><text x="{11}" text-anchor="end">{12}</text></g>
</svg>
)svg",
      kWidth, height + 2 * kBand, kBand, height, shapes_, legend_, kInset, height + kBand + 17, bar * scale_,
      bar * scale_ + 6, bar, kWidth - 2 * kInset, escaped(caption));
}

}  // namespace drover
