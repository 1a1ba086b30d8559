/* Mixes the game's sounds on SDL's thread. With no sound card, it is silent. */
#pragma once

#include "client/render/sound.h"

#include <SDL.h>
#include <stdbool.h>

/* Starts zeroed, and must stay where it is while it is open. Each sound has one voice. */
typedef struct {
    SDL_AudioDeviceID device;
    bool muted;
    float battle, battle_wanted;
    struct {
        float *samples;
        int length, played;
    } voices[SP_SOUNDS];
} sp_audio;

void sp_audio_open(sp_audio *audio);
void sp_audio_close(sp_audio *audio);

/* Starts the sounds whose bits are set, and sets the battle's loudness. */
void sp_audio_play(sp_audio *audio, uint32_t sounds, float battle, bool muted);
