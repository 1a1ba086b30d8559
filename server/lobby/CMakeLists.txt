spate_library(USES spate_base spate_live spate_maps spate_os spate_replay spate_stream spate_text
              spate_wire PkgConfig::jansson)
