/* The game's sounds, synthesised: one channel of floats from -1 to 1. */
#pragma once

enum { SP_SOUND_RATE = 44100 };

typedef enum {
    SP_SOUND_COUNT,  /* each second of the countdown */
    SP_SOUND_START,  /* play begins */
    SP_SOUND_WIN,    /* also for a spectator, at the end */
    SP_SOUND_LOSE,   /* one's own army is gone, or another won */
    SP_SOUND_OUT,    /* another army is gone */
    SP_SOUND_CHAT,   /* a line came */
    SP_SOUND_FIRE,   /* a projectile sets off */
    SP_SOUND_LAND,   /* and lands */
    SP_SOUND_BATTLE, /* a loop, to play as loudly as particles are changing sides */
    SP_SOUNDS,
} sp_sound;

/* In samples; 0 for no such sound. */
int sp_sound_length(sp_sound sound);

/* `samples` must have room for the sound's length. */
void sp_sound_render(sp_sound sound, float *samples);
