set(examples_folder ${PROJECT_SOURCE_DIR}/server/examples)
file(GLOB_RECURSE examples RELATIVE ${examples_folder} CONFIGURE_DEPENDS ${examples_folder}/*)
foreach(example IN LISTS examples)
  file(READ ${examples_folder}/${example} text)
  if(example MATCHES "^(.*)\\.toml$")
    string(APPEND scenarios "      {\"${CMAKE_MATCH_1}\", R\"text(${text})text\"},\n")
  else()
    string(APPEND files "      {\"${example}\", R\"text(${text})text\"},\n")
  endif()
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${examples_folder}/${example})
endforeach()
configure_file(built_in.cpp.in built_in.cpp @ONLY)

drover_library(scenario
  COLD files.cpp lua_modules.cpp packed_points.cpp reference.cpp scenario.cpp syntax.cpp text_file.cpp
       toml_writer.cpp
       maps/document.cpp maps/ldtk.cpp maps/level.cpp maps/level_builder.cpp maps/map_json.cpp maps/moving_ai.cpp
       maps/outline.cpp maps/solid_names.cpp maps/tile_data.cpp maps/tiled.cpp maps/tiled_properties.cpp
       maps/tiled_xml.cpp maps/tilesets.cpp
       ${CMAKE_CURRENT_BINARY_DIR}/built_in.cpp
  ALONE toml.cpp
  PUBLIC drover_sim
  PRIVATE drover_json PkgConfig::sodium PkgConfig::zstd pugixml::pugixml ZLIB::ZLIB)
# Only toml++'s headers are used: toml.cpp needs it compiled with options that the packaged library lacks.
target_include_directories(drover_scenario SYSTEM PRIVATE
  $<TARGET_PROPERTY:tomlplusplus::tomlplusplus,INTERFACE_INCLUDE_DIRECTORIES>)
