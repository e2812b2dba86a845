// The triangles that the viewer makes of polygons.
#include "client/viewer/mesh.h"

#include <gtest/gtest.h>

#include "common/geometry/polygon.h"

namespace drover {
namespace {

TEST(Triangulate, CoversAConcavePolygonAndNothingElse) {
  const std::vector<Vec2> crown{{0, 0}, {2, 3}, {4, 0}, {6, 3}, {8, 1}, {7, 6}, {1, 5}};
  const std::vector<Vec2> corners = triangulate(crown);
  float area = 0;
  for (std::size_t i = 0; i < corners.size(); i += 3) {
    const float part = std::abs(signed_area(std::span(corners).subspan(i, 3)));
    EXPECT_TRUE(part < 1e-5F || encloses(crown, (corners[i] + corners[i + 1] + corners[i + 2]) / 3));
    area += part;
  }
  EXPECT_NEAR(area, std::abs(signed_area(crown)), 1e-4);
}

}  // namespace
}  // namespace drover
