/* Reads the values of --view. Places and sizes are in cells. */
#pragma once

#include "common/base/box.h"
#include "common/base/error.h"

/* WxH, such as 640x360. */
bool sp_view_option_read_size(const char *text, int *width, int *height, sp_error *error);

/* X,Y,WxH, such as 100,50,640x360, or X,Y,W,H. */
bool sp_view_option_read(const char *text, sp_box *view, sp_error *error);
