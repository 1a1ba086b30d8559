spate_library(USES m)
