pkg_check_modules(fonts REQUIRED IMPORTED_TARGET GLOBAL freetype2 fontconfig libutf8proc)
find_file(SPATE_FONT DejaVuSans.ttf PATHS /usr/share/fonts/truetype/dejavu REQUIRED
          DOC "The font to build in (Debian: fonts-dejavu-core)")

spate_library(USES spate_base spate_effect spate_particles spate_snapshot spate_wire m)
target_link_libraries(spate_render PRIVATE PkgConfig::fonts)
spate_embed(spate_render SP_FONT_FILES ${SPATE_FONT})
