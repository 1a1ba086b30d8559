spate_library(USES spate_bots spate_snapshot spate_wire)
