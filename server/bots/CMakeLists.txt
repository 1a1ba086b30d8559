spate_library(USES spate_sim)
