spate_library(USES spate_base spate_effect spate_render spate_snapshot m)
