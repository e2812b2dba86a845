# Installs what find_package(drover) needs. Each facade has its own file of targets, so either can be used alone.

include(CMakePackageConfigHelpers)
set(folder ${CMAKE_INSTALL_LIBDIR}/cmake/drover)
set(common geometry text)
set(simulation data json match rules scenario sim simulation)
set(client client proto sdk transport wire)

foreach(part IN ITEMS common simulation client)
  list(TRANSFORM ${part} PREPEND drover_)
  install(TARGETS ${${part}} EXPORT drover-${part} ARCHIVE DESTINATION ${CMAKE_INSTALL_LIBDIR}/drover COMPONENT library)
  install(EXPORT drover-${part} NAMESPACE drover:: DESTINATION ${folder} COMPONENT library)
endforeach()

write_basic_package_version_file(drover-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES cmake/drover-config.cmake ${PROJECT_BINARY_DIR}/drover-config-version.cmake
  DESTINATION ${folder} COMPONENT library)
install(DIRECTORY include/drover DESTINATION ${CMAKE_INSTALL_INCLUDEDIR} COMPONENT library)
