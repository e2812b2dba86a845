foreach(name IN ITEMS includes tidy)
  add_test(NAME Lint.${name} COMMAND python3 ${CMAKE_CURRENT_SOURCE_DIR}/${name}_test.py)
  set_tests_properties(Lint.${name} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 300)
endforeach()
