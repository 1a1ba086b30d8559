spate_library(USES spate_room)
