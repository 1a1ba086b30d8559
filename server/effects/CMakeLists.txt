spate_library(USES spate_effect spate_image spate_json)
file(GLOB effects CONFIGURE_DEPENDS built-in/*.json)
spate_embed(spate_effects SP_BUILT_IN_EFFECTS ${effects})
