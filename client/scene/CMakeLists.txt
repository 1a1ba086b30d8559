spate_library(USES spate_snapshot)
