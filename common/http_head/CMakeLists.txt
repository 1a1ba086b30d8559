spate_library(USES spate_base ${HTTP_PARSER_LIBRARY})
