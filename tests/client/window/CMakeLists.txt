if(TARGET spate_window)
  add_executable(test_window window_test.c)
  target_link_libraries(test_window spate_window spate_support)
  add_dependencies(test_window spate)
  # Beside spate, where it looks for a server of its own.
  set_target_properties(test_window PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
  add_test(NAME test_window COMMAND test_window)
  set_tests_properties(test_window PROPERTIES TIMEOUT 900 COST 100)
endif()
