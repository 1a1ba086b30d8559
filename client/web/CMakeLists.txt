add_library(spate_web STATIC)
target_link_libraries(spate_all INTERFACE spate_web)
spate_embed(spate_web SP_WEB_FILES)
