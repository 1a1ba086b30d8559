spate_library(USES spate_base spate_connection spate_options spate_os spate_text spate_wire
              PkgConfig::jansson m PkgConfig::uv)
spate_embed(spate_load SP_LOAD_STYLE ${CMAKE_CURRENT_SOURCE_DIR}/report/report_html.css)
