spate_library(USES spate_base PkgConfig::jansson)
