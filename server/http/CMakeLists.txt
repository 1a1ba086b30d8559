spate_library(USES spate_base spate_lobby spate_websocket ${HTTP_PARSER_LIBRARY})
