spate_library(USES spate_replay PkgConfig::uv Threads::Threads)
