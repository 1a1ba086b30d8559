# Unless no page was asked for, the tests fail without one.
if(SPATE_WEB)
  add_executable(test_page page_test.c)
  target_link_libraries(test_page spate_support)
  add_dependencies(test_page spate)
  set_target_properties(test_page PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  add_test(NAME test_page COMMAND test_page)
  set_tests_properties(test_page PROPERTIES TIMEOUT 900)
endif()
