#include "client/viewer/drawn_events.h"

#include "common/data/error.h"
#include "common/data/json_text.h"
#include "common/data/table_reader.h"
#include "common/wire/messages.h"

namespace drover {
namespace {

constexpr std::size_t kMaxMarks = 256;
constexpr float kMaxMarkSeconds = 10;

/// Leaves the value as it is if the key is missing. Throws DefinitionError.
void read_key(const Data& data, const std::string& key, const Parameter::Value& value) {
  if (const Data* given = data.find(key)) read_value(*given, key, value);
}

}  // namespace

void DrawnEvents::add(const v1::Event& event) {
  const v1::Custom& custom = event.custom();
  const bool is_line = custom.name() == "line";
  if (!is_line && custom.name() != "ring") return;
  std::optional<Vec2> from = custom.has_at() ? std::optional(from_wire(custom.at())) : std::nullopt;
  std::optional<Color> color;
  Mark mark{.tick = static_cast<double>(event.tick()), .seconds = is_line ? 0.2F : 0.5F, .radius = 1};
  try {
    const Data data = custom.data().empty() ? Data{} : parse_json(custom.data(), "data");
    if (is_line) read_key(data, "from", &from);
    if (is_line) read_key(data, "to", &mark.to);
    read_key(data, "radius", &mark.radius);
    read_key(data, "seconds", &mark.seconds);
    read_key(data, "color", &color);
  } catch (const DefinitionError&) {
    return;  // the game means something of its own by the name
  }
  if (!from || is_line != mark.to.has_value() || !(mark.seconds > 0) || !std::isfinite(mark.radius)) return;
  mark.from = *from;
  mark.seconds = std::min(mark.seconds, kMaxMarkSeconds);
  mark.color = color.value_or(Color{0xfff3c4}).rgb;
  if (marks_.size() == kMaxMarks) marks_.pop_front();
  marks_.push_back(mark);
}

void DrawnEvents::draw(double tick, std::uint32_t tick_rate, const Camera& camera, Mesh& mesh) {
  const auto age_of = [&](const Mark& mark) {
    return static_cast<float>((tick - mark.tick) / tick_rate) / mark.seconds;
  };
  std::erase_if(marks_, [&](const Mark& mark) { return age_of(mark) >= 1; });
  const float width = 2 * camera.metres_per_pixel();
  for (const Mark& mark : marks_) {
    const float age = age_of(mark);
    if (age < 0) continue;
    const Rgba color = Rgba::of(mark.color, 1 - age);
    if (mark.to) {
      mesh.line(mark.from, *mark.to, width, color);
    } else {
      mesh.ring(mark.from, mark.radius * std::min(0.3F + 2 * age, 1.F), width, color, 48);
    }
  }
}

}  // namespace drover
