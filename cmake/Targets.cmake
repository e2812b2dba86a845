# How every target of the project is declared.

include(${CMAKE_CURRENT_LIST_DIR}/Batches.cmake)

function(drover_target_defaults target)
  target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>)
  target_compile_options(${target} PRIVATE
    -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion -Wno-missing-field-initializers
    # A fused multiply-add rounds differently, which would make results depend on the processor.
    -ffp-contract=off -fno-math-errno -fno-trapping-math
    # Only for `#pragma omp simd`; it links no OpenMP. A loop that is left scalar is no fault.
    -fopenmp-simd $<$<CXX_COMPILER_ID:Clang>:-Wno-pass-failed>)
endfunction()

# Lets a static library be linked into a shared one, such as an engine's plugin. No function may be replaced at load
# time, so the compiler inlines as freely as it does in a program.
function(drover_position_independent target)
  set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON VISIBILITY_INLINES_HIDDEN ON)
  target_compile_options(${target} PRIVATE -fno-semantic-interposition)
endfunction()

# drover_sources(TARGET [SOURCES ...] [COLD ...] [ALONE ...]) adds sources, each of which is in one of the lists:
#   SOURCES  Fully optimised, and compiled in batches.
#   COLD     Lightly optimised, and compiled in batches. Not for code that runs for each tick, snapshot or datagram.
#   ALONE    Fully optimised, and never in a batch: for a source that configures a library with macros, includes
#            itself, or has source properties.
function(drover_sources target)
  cmake_parse_arguments(arg "" "" "SOURCES;COLD;ALONE" ${ARGN})
  drover_batch(hot ${target} ${arg_SOURCES})
  drover_batch(cold ${target}_cold ${arg_COLD})
  set_property(SOURCE ${cold} APPEND PROPERTY COMPILE_OPTIONS $<$<CONFIG:Release,RelWithDebInfo>:-O1>)
  target_sources(${target} PRIVATE ${hot} ${cold} ${arg_ALONE})
endfunction()

# drover_library(NAME [SOURCES ...] [COLD ...] [ALONE ...] [PUBLIC ...] [PRIVATE ...]) makes the static library
# drover_NAME.
function(drover_library name)
  cmake_parse_arguments(arg "" "" "SOURCES;COLD;ALONE;PUBLIC;PRIVATE" ${ARGN})
  add_library(drover_${name} STATIC)
  drover_sources(drover_${name} SOURCES ${arg_SOURCES} COLD ${arg_COLD} ALONE ${arg_ALONE})
  drover_position_independent(drover_${name})
  # A program that links the installed libraries needs no Boost.
  list(TRANSFORM arg_PUBLIC REPLACE "^Boost::headers$" "$<BUILD_INTERFACE:Boost::headers>")
  list(TRANSFORM arg_PRIVATE REPLACE "^Boost::headers$" "$<BUILD_INTERFACE:Boost::headers>")
  drover_target_defaults(drover_${name})
  # A sanitizer's build is slow to optimise, and only these would be slow to run without it.
  if(CMAKE_CXX_FLAGS MATCHES "-fsanitize" AND NOT name MATCHES "^(geometry|replication|sim|wire)$")
    target_compile_options(drover_${name} PRIVATE -O0)
  endif()
  target_link_libraries(drover_${name} PUBLIC ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})
endfunction()

# The same for drover::NAME, which users link, and whose header is in include/drover.
function(drover_facade name)
  drover_library(${name} ${ARGN})
  add_library(drover::${name} ALIAS drover_${name})
  set_target_properties(drover_${name} PROPERTIES EXPORT_NAME ${name})
  target_compile_features(drover_${name} PUBLIC cxx_std_17)
  target_include_directories(drover_${name} PUBLIC
    $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
endfunction()

# drover_program(NAME SOURCES ... PRIVATE ...) makes an installed program, as an install component of its own.
# Its sources are cold: they read the command line and call a library.
function(drover_program name)
  cmake_parse_arguments(arg "" "" "SOURCES;PRIVATE" ${ARGN})
  add_executable(${name})
  drover_sources(${name} COLD ${arg_SOURCES})
  drover_target_defaults(${name})
  target_link_libraries(${name} PRIVATE ${arg_PRIVATE})
  install(TARGETS ${name} COMPONENT ${name})
endfunction()
