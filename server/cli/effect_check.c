#include "server/cli/effect_options.h"

#include "common/os/path.h"
#include "common/text/text.h"
#include "server/effects/catalog.h"

#include <stdlib.h>

static int check_folder(const char *path, bool json) {
    size_t size;
    sp_error error;
    sp_effect_set set;
    uint8_t *bytes = sp_effects_compile(path, &size, &error);
    if (!bytes) return sp_cli_fail(SP_EXIT_BAD_INPUT, &error);
    bool read = sp_effect_set_read(&set, bytes, size);
    free(bytes);
    if (!read) return sp_cli_fail(SP_EXIT_FAILED, &(sp_error){"out of memory."});
    if (json) {
        json_t *names = json_array();
        for (int i = 0; i < set.effect_count; i++)
            json_array_append_new(names, json_string(set.effects[i].name));
        sp_cli_print_json(json_pack("{so si}", "effects", names, "bytes", (int)size));
    } else {
        printf("With the built-in ones, these are %d effects in %s bytes:\n", set.effect_count,
               sp_grouped((int64_t)size).text);
        for (int i = 0; i < set.effect_count; i++)
            printf("  %s\n", set.effects[i].name);
    }
    sp_effect_set_destroy(&set);
    return SP_EXIT_DONE;
}

/* Of what is allowed, but is seldom what was meant. */
static void warn_of_surprises(const sp_effect *effect) {
    for (int i = 0; i < effect->layer_count; i++) {
        const sp_effect_layer *layer = &effect->layers[i];
        const sp_effect_spawn *spawn = &layer->spawn;
        bool driven = spawn->velocity.kind != SP_ZONE_NONE || spawn->radial_speed.max != 0 ||
                      spawn->launch_speed.max != 0 || layer->force_count;
        if (driven && !layer->motion.moves)
            sp_cli_warn("note: nothing in layer %d moves without the modifier {\"move\": []}.",
                        i + 1);
        if (!layer->motion.ages && (spawn->lifetime.min != 1 || spawn->lifetime.max != 1))
            sp_cli_warn("note: no lifetime in layer %d ends without the modifier {\"age\": []}.",
                        i + 1);
    }
}

static void describe(sp_preview *preview, bool json) {
    const sp_effect *effect = preview->set.effects;
    double at = sp_preview_time(preview, preview->length / 2);
    sp_preview_seek(preview, at);
    warn_of_surprises(effect);
    json_t *labels = json_array();
    sp_error listed = {""};
    for (int i = 0; i < effect->label_count; i++) {
        json_array_append_new(labels, json_string(effect->labels[i]));
        sp_text_append(listed.text, sizeof listed.text, "%s%s", i ? ", " : "", effect->labels[i]);
    }
    if (json) {
        sp_cli_print_json(json_pack(
            "{si sf si so si sO si}", "particles", sp_fx_count(preview->fx), "at", at, "peak",
            preview->peak, "seconds", preview->ends ? json_real(preview->length) : json_null(),
            "layers", effect->layer_count, "labels", labels, "bytes", (int)preview->compiled_size));
    } else {
        printf("The effect is sound.\n  layers     %d\n  labels     %s\n", effect->layer_count,
               effect->label_count ? listed.text : "none");
        for (int i = 0; i < preview->set.sprite_count; i++)
            printf("  sprite     %d frames of %dx%d\n", preview->set.sprites[i].frames,
                   preview->set.sprites[i].width, preview->set.sprites[i].height);
        if (preview->ends)
            printf("  lasts      %.2f s\n", preview->length);
        else
            printf("  lasts      over 30 s, or until it is stopped\n");
        printf("  particles  %s at %.4g s; %s at most\n", sp_grouped(sp_fx_count(preview->fx)).text,
               at, sp_grouped(preview->peak).text);
    }
    json_decref(labels);
}

int sp_effect_check_main(char **arguments) {
    sp_preview preview;
    bool json = sp_effect_command(
        arguments, &preview, (sp_option_group){0}, "effect check FILE|DIR [OPTIONS]",
        "Reads an effect and plays it unseen. A fault is given with its line and column.");
    if (sp_path_is_folder(preview.path)) return check_folder(preview.path, json);
    sp_error error;
    bool opened = sp_preview_open(&preview, 320, 240, NULL, &error);
    if (opened) describe(&preview, json);
    sp_preview_close(&preview);
    return opened ? SP_EXIT_DONE : sp_cli_fail(SP_EXIT_BAD_INPUT, &error);
}
