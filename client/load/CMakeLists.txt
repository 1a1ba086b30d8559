spate_library(USES spate_dial PkgConfig::jansson m)
spate_embed(spate_load SP_LOAD_STYLE ${CMAKE_CURRENT_SOURCE_DIR}/page.css)
