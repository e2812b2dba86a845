drover_library(geometry
  SOURCES arena.cpp box_index.cpp capsule.cpp contour.cpp obstacle.cpp obstacle_set.cpp
          path.cpp point_grid.cpp point_tree.cpp polygon.cpp
          tile_map.cpp)
