spate_library(USES spate_base spate_effect spate_image spate_json spate_os spate_text m)
file(GLOB effects CONFIGURE_DEPENDS built-in/*.json)
spate_embed(spate_effects SP_BUILT_IN_EFFECTS ${effects})
