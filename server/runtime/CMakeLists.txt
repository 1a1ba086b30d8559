spate_library(USES spate_match PkgConfig::uv Threads::Threads)
