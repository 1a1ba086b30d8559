spate_library(USES spate_stream spate_text)
