spate_library(USES spate_match spate_maps spate_replay spate_segments spate_text PkgConfig::jansson)
