spate_library(USES spate_match)
