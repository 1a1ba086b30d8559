spate_library(USES spate_wire)
