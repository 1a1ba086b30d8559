spate_library(USES spate_http spate_options PkgConfig::jansson)
