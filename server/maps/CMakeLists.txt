spate_library(USES spate_image spate_sim)
file(GLOB maps CONFIGURE_DEPENDS built-in/*.png)
spate_embed(spate_maps SP_BUILT_IN_MAPS ${maps})
