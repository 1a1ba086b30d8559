spate_library(USES spate_base spate_proof spate_store spate_text spate_wire m)
