spate_library(USES spate_match spate_maps PkgConfig::jansson)
