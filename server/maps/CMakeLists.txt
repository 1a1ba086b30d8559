pkg_check_modules(expat REQUIRED IMPORTED_TARGET expat)
spate_library(USES spate_base spate_effects spate_engine spate_image spate_json spate_options spate_os
              spate_rules spate_text PkgConfig::expat)
file(GLOB maps CONFIGURE_DEPENDS built-in/*.png built-in/*.json)
spate_embed(spate_maps SP_BUILT_IN_MAPS ${maps})
