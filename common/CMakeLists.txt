add_subdirectory(geometry)
add_subdirectory(json)
add_subdirectory(program)
add_subdirectory(wire)
