spate_library(USES spate_snapshot spate_wire)
