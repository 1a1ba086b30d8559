find_library(WSLAY_LIBRARY wslay REQUIRED)
find_library(HTTP_PARSER_LIBRARY http_parser REQUIRED)
find_library(MD_LIBRARY md REQUIRED)
spate_library(USES spate_lobby spate_runtime ${WSLAY_LIBRARY} ${HTTP_PARSER_LIBRARY} ${MD_LIBRARY})
