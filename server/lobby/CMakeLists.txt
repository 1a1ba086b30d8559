spate_library(USES spate_session PkgConfig::jansson)
