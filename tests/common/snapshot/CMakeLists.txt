add_executable(train_model train_model.c)
target_link_libraries(train_model spate_all)
