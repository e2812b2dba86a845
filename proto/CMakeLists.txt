set(subjects command datagram details event explanation geometry messages recording reply saved_world session
  snapshot state world)
foreach(subject IN LISTS subjects)
  list(APPEND definitions ${CMAKE_CURRENT_SOURCE_DIR}/drover/v1/${subject}.proto)
  list(APPEND generated ${CMAKE_CURRENT_BINARY_DIR}/drover/v1/${subject}.pb.cc
                        ${CMAKE_CURRENT_BINARY_DIR}/drover/v1/${subject}.pb.h)
endforeach()

add_custom_command(
  OUTPUT ${generated}
  COMMAND protobuf::protoc --proto_path=${CMAKE_CURRENT_SOURCE_DIR} --cpp_out=${CMAKE_CURRENT_BINARY_DIR} ${definitions}
  DEPENDS ${definitions}
  COMMENT "Generating the protobuf messages")

add_library(drover_proto STATIC ${generated})
drover_position_independent(drover_proto)
set_target_properties(drover_proto PROPERTIES COMPILE_WARNING_AS_ERROR OFF)
target_include_directories(drover_proto SYSTEM PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_BINARY_DIR}>)
target_link_libraries(drover_proto PUBLIC protobuf::libprotobuf)

install(DIRECTORY drover DESTINATION ${CMAKE_INSTALL_DATADIR}/drover/proto COMPONENT drover-server)
