# How every target of the project is declared.

function(drover_target_defaults target)
  target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>)
  target_compile_options(${target} PRIVATE
    -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion -Wno-missing-field-initializers
    # A fused multiply-add rounds differently, which would make results depend on the processor.
    -ffp-contract=off -fno-math-errno -fno-trapping-math)
endfunction()

# drover_library(NAME SOURCES ... [PUBLIC ...] [PRIVATE ...]) makes the static library drover_NAME.
function(drover_library name)
  cmake_parse_arguments(arg "" "" "SOURCES;PUBLIC;PRIVATE" ${ARGN})
  add_library(drover_${name} STATIC ${arg_SOURCES})
  drover_target_defaults(drover_${name})
  target_link_libraries(drover_${name} PUBLIC ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})
endfunction()

# drover_program(NAME SOURCES ... PRIVATE ...) makes an installed program, as an install component of its own.
function(drover_program name)
  cmake_parse_arguments(arg "" "" "SOURCES;PRIVATE" ${ARGN})
  add_executable(${name} ${arg_SOURCES})
  drover_target_defaults(${name})
  target_link_libraries(${name} PRIVATE ${arg_PRIVATE})
  install(TARGETS ${name} COMPONENT ${name})
endfunction()
