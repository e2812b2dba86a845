add_subdirectory(geometry)
add_subdirectory(program)
