# Every behaviour, in the order in which errors and the viewer list them. The line `follow_path` stands for the struct
# FollowPath in follow_path.h.
set(behaviors
  seek
  flee
  arrive
  pursue
  evade
  face
  match_heading
  wander
  jitter
  separation
  alignment
  cohesion
  avoid_obstacles
  hide
  interpose
  follow_leader
  follow_path
  follow_field
  navigate
)

file(GLOB headers RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS *.h)
list(TRANSFORM headers REPLACE "[.]h$" "")
list(REMOVE_ITEM headers ${behaviors})
if(headers)
  message(FATAL_ERROR "Add these behaviours to the list in ${CMAKE_CURRENT_LIST_FILE}: ${headers}")
endif()

foreach(behavior IN LISTS behaviors)
  string(APPEND includes "#include \"server/sim/systems/steering/behaviors/${behavior}.h\"\n")
  string(REPLACE "_" ";" words ${behavior})
  set(struct "")
  foreach(word IN LISTS words)
    string(SUBSTRING ${word} 0 1 initial)
    string(SUBSTRING ${word} 1 -1 rest)
    string(TOUPPER ${initial} initial)
    string(APPEND struct ${initial}${rest})
  endforeach()
  list(APPEND structs ${struct})
endforeach()
list(JOIN structs ", " structs)
configure_file(all.h.in all.h @ONLY)
