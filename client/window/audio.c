#include "client/window/audio.h"

#include "client/particles/limit.h"

static void mix(void *context, Uint8 *stream, int size) {
    sp_audio *audio = context;
    float *out = (float *)(void *)stream;
    for (int i = 0; i < size / (int)sizeof *out; i++) {
        float sum = 0;
        audio->battle += (audio->battle_wanted - audio->battle) / 2000;
        audio->voices[SP_SOUND_BATTLE].played %= audio->voices[SP_SOUND_BATTLE].length;
        for (int sound = 0; sound < SP_SOUNDS; sound++)
            if (audio->voices[sound].played < audio->voices[sound].length)
                sum += audio->voices[sound].samples[audio->voices[sound].played++] *
                       (sound == SP_SOUND_BATTLE ? audio->battle : 1);
        out[i] = audio->muted ? 0 : sp_limit(0.8F * sum, -1, 1);
    }
}

void sp_audio_open(sp_audio *audio) {
    for (int sound = 0; sound < SP_SOUNDS; sound++) {
        int length = audio->voices[sound].length = audio->voices[sound].played =
            sp_sound_length(sound);
        audio->voices[sound].samples = malloc((size_t)length * sizeof(float));
        if (!audio->voices[sound].samples) return;
        sp_sound_render(sound, audio->voices[sound].samples);
    }
    SDL_AudioSpec wanted = {.freq = SP_SOUND_RATE,
                            .format = AUDIO_F32SYS,
                            .channels = 1,
                            .samples = 1024,
                            .callback = mix,
                            .userdata = audio};
    if (SDL_InitSubSystem(SDL_INIT_AUDIO) == 0)
        audio->device = SDL_OpenAudioDevice(NULL, 0, &wanted, NULL, 0);
    if (audio->device) SDL_PauseAudioDevice(audio->device, 0);
}

void sp_audio_close(sp_audio *audio) {
    if (audio->device) SDL_CloseAudioDevice(audio->device);
    for (int sound = 0; sound < SP_SOUNDS; sound++)
        free(audio->voices[sound].samples);
}

void sp_audio_play(sp_audio *audio, uint32_t sounds, float battle, bool muted) {
    if (!audio->device) return;
    SDL_LockAudioDevice(audio->device);
    for (int sound = 0; sound < SP_SOUNDS; sound++)
        if (sounds >> sound & 1) audio->voices[sound].played = 0;
    audio->battle_wanted = battle;
    audio->muted = muted;
    SDL_UnlockAudioDevice(audio->device);
}
