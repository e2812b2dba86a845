set(examples_folder ${PROJECT_SOURCE_DIR}/server/examples)
file(GLOB_RECURSE examples RELATIVE ${examples_folder} CONFIGURE_DEPENDS ${examples_folder}/*.toml)
foreach(example IN LISTS examples)
  file(READ ${examples_folder}/${example} text)
  string(REGEX REPLACE "\\.toml$" "" name ${example})
  string(APPEND entries "      {\"${name}\", R\"toml(${text})toml\"},\n")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${examples_folder}/${example})
endforeach()
configure_file(built_in.cpp.in built_in.cpp @ONLY)

drover_library(scenario
  SOURCES definition_reader.cpp reference.cpp scenario.cpp table_reader.cpp text_file.cpp toml.cpp
          ${CMAKE_CURRENT_BINARY_DIR}/built_in.cpp
  PUBLIC drover_sim
  PRIVATE Boost::headers)
# Only toml++'s headers are used: toml.h needs it compiled with options that the packaged library lacks.
target_include_directories(drover_scenario SYSTEM PRIVATE
  $<TARGET_PROPERTY:tomlplusplus::tomlplusplus,INTERFACE_INCLUDE_DIRECTORIES>)
