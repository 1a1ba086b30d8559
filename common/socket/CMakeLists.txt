spate_library(USES spate_base spate_text spate_wire PkgConfig::uv PkgConfig::openssl)
