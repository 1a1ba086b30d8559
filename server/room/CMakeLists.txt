spate_library(USES spate_accounts spate_live spate_maps spate_os spate_replay spate_rules spate_store
              spate_text spate_viewer PkgConfig::jansson PkgConfig::openssl)
