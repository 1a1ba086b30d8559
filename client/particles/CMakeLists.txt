spate_library(USES spate_base spate_effect spate_snapshot m)
