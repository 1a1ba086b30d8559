spate_library(USES spate_base spate_http_head spate_lobby spate_options spate_text PkgConfig::uv PkgConfig::jansson)
