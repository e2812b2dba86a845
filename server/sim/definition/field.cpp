#include "server/sim/definition/field.h"

namespace drover {
namespace {

constexpr Range kVectors{-1e6, 1e6};

Parameters declare(UniformField& field) {
  return {{"vector", &field.vector, "The value everywhere", "m/s", kVectors, true}};
}

Parameters declare(VortexField& field) {
  return {{"at", &field.at, "The centre", "m", kCoordinates, true},
          {"strength", &field.strength, "The speed at `radius`; positive turns clockwise on screen", "m/s", kVectors},
          {"radius", &field.radius, "Where it is strongest", "m", {0.01, kDistances.max}},
          {"range", &field.range, "Beyond this it is zero", "m", kReaches}};
}

Parameters declare(GridField& field) {
  return {
      {"area", &field.area, "What the grid covers; by default the world", "m", kCoordinates},
      {"columns", &field.columns, "Cells in a row", "", {1, 4096}, true},
      {"vectors", &field.vectors, "The value at each cell's centre, row by row from the top", "m/s", kVectors, true}};
}

Parameters declare(RepelField& field) {
  return {{"at", &field.at, "A source of mass 1 at this point", "m", kCoordinates},
          {"from", &field.from, R"(Instead of `at`: `"obstacles"`, `"player"` or a kind)"},
          {"strength", &field.strength, "The value 1 m from a mass of 1 kg; negative attracts", "m/s", kVectors},
          {"range", &field.range, "A source has no effect beyond this; by default 20 m, or unlimited for a point", "m",
           kReaches}};
}

}  // namespace

Parameters parameters(FieldDefinition& field) {
  return std::visit([](auto& rule) { return declare(rule); }, field.rule);
}

}  // namespace drover
