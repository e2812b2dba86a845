find_package(SFML 2.5 CONFIG REQUIRED COMPONENTS graphics)
find_package(OpenGL REQUIRED)
pkg_check_modules(imgui REQUIRED IMPORTED_TARGET imgui)

drover_library(viewer
  SOURCES hud.cpp mesh.cpp scene.cpp viewer.cpp window.cpp
  PUBLIC drover_sdk
  PRIVATE fmt::fmt OpenGL::GL PkgConfig::imgui sfml-graphics)

drover_program(drover-client SOURCES main.cpp PRIVATE drover_program drover_viewer)
