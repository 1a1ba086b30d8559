spate_library(USES spate_scene spate_wire)
