/* One reader for each format. A reader that fails may leave an image for its caller to destroy. */
#pragma once

#include "common/image/image.h"

bool sp_png_decode(sp_image *image, const uint8_t *bytes, size_t size, sp_error *error);
bool sp_pnm_decode(sp_image *image, const uint8_t *bytes, size_t size, sp_error *error);
