spate_library(USES spate_link PkgConfig::uv)
