spate_library(USES spate_base spate_engine spate_live spate_os spate_store spate_text
              PkgConfig::uv Threads::Threads)
