spate_library(USES spate_accounts spate_base spate_engine spate_replay spate_os spate_runtime
              spate_text PkgConfig::uv)
