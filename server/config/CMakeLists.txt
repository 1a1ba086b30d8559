spate_library(USES spate_lobby spate_maps)
