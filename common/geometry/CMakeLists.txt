drover_library(geometry
  SOURCES arena.cpp box_index.cpp capsule.cpp obstacle.cpp path.cpp point_grid.cpp polygon.cpp
          tile_map.cpp)
