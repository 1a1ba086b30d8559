spate_library(USES spate_base spate_text)
