/* Where the user asks to go. Screens and input return it, and the app acts on it. */
#pragma once

typedef enum {
    SP_STAY,
    SP_GO_BROWSE, /* to the list of rooms */
    SP_GO_PLAY,
    SP_GO_WATCH,
    SP_GO_CREATE,
    SP_GO_CREATE_UNLISTED,
    SP_GO_PLAY_ALONE, /* on a server of the window's own */
    SP_GO_QUIT,
} sp_navigation;
