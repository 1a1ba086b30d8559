spate_library(USES spate_base spate_effect spate_particles spate_snapshot spate_wire m)
