spate_library(USES spate_effects spate_image spate_maps spate_os spate_particles spate_render
              spate_replay spate_snapshot spate_stream spate_text spate_wire PkgConfig::uv)
