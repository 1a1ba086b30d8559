find_library(WSLAY_LIBRARY wslay REQUIRED)
find_library(MD_LIBRARY md REQUIRED)
spate_library(USES spate_link PkgConfig::uv ${WSLAY_LIBRARY} ${MD_LIBRARY})
