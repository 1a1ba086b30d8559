#include "client/render/sound.h"

#include "common/base/numbers.h"

#include <math.h>
#include <string.h>

#define TURN 6.2831853F

/* A plucked tone that slides from one pitch to another, with some of it noise. */
typedef struct {
    float start, seconds, from_hertz, to_hertz, loudness, noise;
} note;

enum { MAX_NOTES = 6, BUBBLES = 90, BATTLE_SAMPLES = 2 * SP_SOUND_RATE };

static const note TUNES[SP_SOUNDS][MAX_NOTES] = {
    [SP_SOUND_COUNT] = {{0, 0.2F, 587, 587, 0.35F, 0}},
    [SP_SOUND_START] = {{0, 0.6F, 1175, 1175, 0.25F, 0},
                        {0, 0.6F, 880, 880, 0.2F, 0},
                        {0, 0.5F, 147, 294, 0.25F, 0.3F}},
    [SP_SOUND_WIN] = {{0, 0.4F, 587, 587, 0.25F, 0},
                      {0.12F, 0.4F, 740, 740, 0.25F, 0},
                      {0.24F, 0.5F, 880, 880, 0.25F, 0},
                      {0.4F, 1.2F, 1175, 1175, 0.22F, 0},
                      {0.4F, 1.2F, 740, 740, 0.14F, 0},
                      {0.4F, 1.2F, 294, 294, 0.2F, 0}},
    [SP_SOUND_LOSE] = {{0, 0.5F, 440, 440, 0.28F, 0},
                       {0.22F, 0.5F, 349, 349, 0.28F, 0},
                       {0.44F, 1.1F, 294, 277, 0.28F, 0},
                       {0.44F, 1.1F, 147, 139, 0.22F, 0}},
    [SP_SOUND_OUT] = {{0, 0.5F, 392, 98, 0.4F, 0.15F}},
    [SP_SOUND_CHAT] = {{0, 0.08F, 880, 990, 0.18F, 0}, {0.07F, 0.14F, 1175, 1320, 0.18F, 0}},
    [SP_SOUND_FIRE] = {{0, 0.35F, 220, 1320, 0.3F, 0.5F}},
    [SP_SOUND_LAND] = {{0, 0.55F, 130, 45, 0.5F, 0.1F}, {0, 0.4F, 900, 200, 0.3F, 1}},
};

static int samples_in(float seconds) {
    return (int)(seconds * SP_SOUND_RATE);
}

int sp_sound_length(sp_sound sound) {
    if ((unsigned)sound >= SP_SOUNDS) return 0;
    int length = sound == SP_SOUND_BATTLE ? BATTLE_SAMPLES : 0;
    for (const note *part = TUNES[sound]; part < TUNES[sound] + MAX_NOTES; part++)
        length = sp_max(length, samples_in(part->start) + samples_in(part->seconds));
    return length;
}

/* What runs past the end goes on at the start, so a loop has no seam. */
static void play(const note *part, float *samples, int length) {
    int count = samples_in(part->seconds);
    uint64_t seed = 1;
    float phase = 0;
    float hiss = 0;
    for (int i = 0; i < count; i++) {
        float left = 1 - (float)i / (float)count;
        float step = (part->to_hertz + (part->from_hertz - part->to_hertz) * left) / SP_SOUND_RATE;
        phase += phase < 1 ? step : step - 1;
        hiss += ((float)sp_random(&seed, 2001) / 1000 - 1 - hiss) * TURN * step;
        float tone = 0.8F * sinf(TURN * phase) + 0.2F * left * sinf(2 * TURN * phase);
        float swell = fminf((float)i / (0.004F * SP_SOUND_RATE), 1) * left * left * left;
        samples[(samples_in(part->start) + i) % length] +=
            part->loudness * swell * (tone + (2 * hiss - tone) * part->noise);
    }
}

void sp_sound_render(sp_sound sound, float *samples) {
    int length = sp_sound_length(sound);
    if (!length) return;
    memset(samples, 0, (size_t)length * sizeof *samples);
    for (int i = 0; i < MAX_NOTES; i++)
        play(&TUNES[sound][i], samples, length);
    uint64_t seed = 2;
    for (int i = 0; sound == SP_SOUND_BATTLE && i < BUBBLES; i++) {
        float hertz = 250 + (float)sp_random(&seed, 700);
        float start = (float)sp_random(&seed, BATTLE_SAMPLES) / SP_SOUND_RATE;
        play(&(note){start, 40 / hertz, hertz, 1.8F * hertz, 0.09F, 0.25F}, samples, length);
    }
}
