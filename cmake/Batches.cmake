# Compiles sources in batches, so that the headers and templates which they share are compiled once.
#
# CMake's own UNITY_BUILD is not used because it cannot give one batch its own optimisation level, and because it
# includes sources by absolute path, which stops clones from sharing ccache.

option(DROVER_BATCHES "Compile each folder's sources together. OFF is slower from cold, and quicker after an edit" ON)

# Bounds the compiler's memory, and the work that an edit to one source causes.
set(DROVER_MAX_BATCH_SIZE 8)

# Writes a file that includes each of the sources that follow, and puts the file's path in OUTPUT.
function(drover_write_batch output name)
  set(text "")
  foreach(source IN LISTS ARGN)
    cmake_path(ABSOLUTE_PATH source)
    cmake_path(RELATIVE_PATH source BASE_DIRECTORY ${PROJECT_SOURCE_DIR})
    string(APPEND text "#include \"${source}\"\n")
  endforeach()
  set(batch ${CMAKE_CURRENT_BINARY_DIR}/batches/${name}.cpp)
  file(CONFIGURE OUTPUT ${batch} CONTENT "${text}" @ONLY)
  # GCC takes an included source for a header, in which a member of a file-local type would be a mistake.
  set_property(SOURCE ${batch} PROPERTY COMPILE_OPTIONS $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
  set(${output} ${batch} PARENT_SCOPE)
endfunction()

# Puts in OUTPUT the files to compile in place of the sources that follow. Only sources of one folder share a batch, so
# a file-local name need be unique only within its folder.
function(drover_batch output name)
  if(NOT DROVER_BATCHES)
    set(${output} ${ARGN} PARENT_SCOPE)
    return()
  endif()

  set(groups "")
  foreach(source IN LISTS ARGN)
    cmake_path(GET source PARENT_PATH folder)
    string(MAKE_C_IDENTIFIER "${name}/${folder}" group)
    if(IS_ABSOLUTE ${source}) # generated
      string(MD5 group ${source})
    endif()
    list(APPEND groups ${group})
    list(APPEND members_${group} ${source})
  endforeach()
  list(REMOVE_DUPLICATES groups)

  set(files "")
  foreach(group IN LISTS groups)
    list(LENGTH members_${group} size)
    if(size EQUAL 1)
      list(APPEND files ${members_${group}})
      continue()
    endif()
    math(EXPR count "(${size} + ${DROVER_MAX_BATCH_SIZE} - 1) / ${DROVER_MAX_BATCH_SIZE}")
    foreach(number RANGE 1 ${count})
      math(EXPR begin "${size} * (${number} - 1) / ${count}")
      math(EXPR length "${size} * ${number} / ${count} - ${begin}")
      list(SUBLIST members_${group} ${begin} ${length} sources)
      drover_write_batch(batch ${group}${number} ${sources})
      list(APPEND files ${batch})
    endforeach()
  endforeach()
  set(${output} ${files} PARENT_SCOPE)
endfunction()
