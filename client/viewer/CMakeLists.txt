# SFML 3 renamed its components and targets.
find_package(SFML 3 CONFIG QUIET COMPONENTS Graphics)
if(SFML_FOUND)
  set(sfml_graphics SFML::Graphics)
else()
  find_package(SFML 2.5 CONFIG REQUIRED COMPONENTS graphics)
  set(sfml_graphics sfml-graphics)
endif()
find_package(OpenGL REQUIRED)
find_package(X11 REQUIRED)
find_package(Fontconfig REQUIRED)
pkg_check_modules(imgui REQUIRED IMPORTED_TARGET imgui)

drover_library(viewer
  SOURCES compat/imgui_versions.cpp compat/sfml_versions.cpp draw_list.cpp drawn_events.cpp inspector/world_overlays.cpp
          mesh.cpp player_controller.cpp presenter.cpp presenter_drawing.cpp scene.cpp sight_cones.cpp unit_selection.cpp
          viewer.cpp window.cpp
  COLD inspector/decision_overlays.cpp inspector/edit_history.cpp inspector/explanation_overlay.cpp inspector/inspector.cpp
       inspector/pending_save.cpp inspector/placed_agents.cpp inspector/requests.cpp inspector/selection.cpp
       inspector/settings.cpp inspector/settings_path.cpp inspector/tools.cpp inspector/tuning.cpp
       inspector/unsaved_tuning.cpp panels/action_prompt.cpp panels/agent_tab.cpp panels/connection_form.cpp
       panels/decision_panel.cpp panels/fonts.cpp panels/hud.cpp panels/inspector_panel.cpp panels/kind_editor.cpp
       panels/network_graph.cpp panels/overlays_tab.cpp panels/save_dialog.cpp panels/setting_widgets.cpp panels/theme.cpp
       panels/timing_tab.cpp panels/toolbar.cpp panels/widgets.cpp panels/world_tab.cpp
  # Xlib's macros, such as None and Status, must not reach other files.
  ALONE compat/display.cpp
  PUBLIC drover_sdk
  # ImGui is a static library that calls OpenGL, which its pkg-config file does not say, so OpenGL must follow it.
  PRIVATE drover_data drover_program fmt::fmt X11::X11 Fontconfig::Fontconfig PkgConfig::imgui OpenGL::GL ${sfml_graphics})

drover_program(drover-client SOURCES main.cpp PRIVATE drover_program drover_viewer)
