/* The disk thread. Twice a second it writes out all that each recording has queued. */
#include "common/base/text.h"
#include "server/runtime/clock.h"
#include "server/runtime/scribe_state.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define ROUND_GAP (SP_SECOND / 2)

static void take_notes(sp_recording *recording) {
    sp_note note;
    while (sp_queue_read(&recording->notes, &note, sizeof note)) {
        sp_writer_tick(&recording->writer, &note);
        if (recording->state_tick != note.standing.tick) continue;
        sp_writer_checkpoint(&recording->writer);
        recording->state_tick = 0;
    }
    sp_writer_flush(&recording->writer);
}

static void take_remarks(sp_recording *recording) {
    char words[SP_LABEL_BYTES + SP_CHAT_BYTES];
    sp_queued_remark head;
    while (sp_queue_read(&recording->remarks, &head, sizeof head)) {
        sp_queue_read(&recording->remarks, words, head.name_bytes + head.text_bytes);
        head.remark.name = words;
        head.remark.text = words + head.name_bytes;
        sp_writer_remark(&recording->writer, &head.remark);
    }
}

static bool blame_disk(int fault, sp_error *error) {
    if (fault == ENOSPC) return sp_fail(error, "the disk is full.");
    return sp_fail(error, "the disk refused it: %s.", strerror(fault));
}

static bool write_out(sp_recording *recording, sp_error *error) {
    sp_scribe *scribe = recording->scribe;
    const sp_scribe_config *config = &scribe->config;
    sp_tape *output = &recording->writer.output;
    if (output->failed) return sp_fail(error, "out of memory.");
    if (!output->size) return true;
    if (!sp_folder_make_room(&scribe->folder, output->size))
        return sp_fail(error, "the folder has reached its limit of %s bytes.",
                       sp_grouped(config->most_bytes).text);
    if (recording->file < 0)
        recording->file = sp_folder_create(&scribe->folder, &recording->label, recording->hidden,
                                           recording->name);
    if (recording->file < 0)
        return sp_fail(error, "the file could not be made: %s.", strerror(errno));
    for (size_t done = 0; done < output->size;) {
        const uint8_t *bytes = output->bytes + done;
        size_t size = output->size - done;
        ssize_t count = config->write ? config->write(config->context, recording->file, bytes, size)
                                      : write(recording->file, bytes, size);
        if (count > 0) done += (size_t)count;
        if (count > 0 || (count < 0 && errno == EINTR)) continue;
        return blame_disk(count ? errno : ENOSPC, error);
    }
    output->size = 0;
    return true;
}

/* Makes the file and its name outlast a power cut. Some file systems have no means to. */
static bool make_durable(const sp_recording *recording, sp_error *error) {
    const sp_scribe_config *config = &recording->scribe->config;
    const int files[] = {recording->file, recording->scribe->folder.directory};
    for (int i = 0; i < SP_COUNT(files); i++) {
        int status = config->sync ? config->sync(config->context, files[i]) : fsync(files[i]);
        if (status != 0 && errno != EINVAL) return blame_disk(errno, error);
    }
    return true;
}

/* A match that never plays a tick leaves no file. */
static void write_round(sp_recording *recording, bool abandoned) {
    /* These are read first: what was queued before either is then sure to be taken. */
    bool stopped = recording->failure;
    bool finished = recording->finished;
    if (recording->ended || !recording->begun) return;
    take_notes(recording);
    take_remarks(recording);
    recording->ended = stopped || finished || abandoned;
    if (!recording->writer.standing.tick) return;
    if (recording->ended && !recording->failure)
        sp_writer_finish(&recording->writer,
                         finished ? recording->verdict : (sp_verdict){spate_ENDING_ABORT, 0});
    sp_error *error = &recording->disk_failure;
    if (write_out(recording, error) && (!recording->ended || make_durable(recording, error)))
        return;
    recording->ended = true;
    sp_recording_stop(recording, error->text);
    const sp_scribe_config *config = &recording->scribe->config;
    if (config->warn && !stopped && (recording->finished || abandoned))
        config->warn(config->context, recording->label.room, error->text);
}

/* Closing the file unlocks it. */
static void publish(sp_recording *recording) {
    if (recording->file < 0) return;
    if (lseek(recording->file, 0, SEEK_END) == 0)
        unlinkat(recording->scribe->folder.directory, recording->name, 0);
    close(recording->file);
    recording->file = -1;
    sp_list_refresh(recording->scribe->list);
}

/* Returns whether the recording is done with. */
static bool serve(sp_recording *recording, bool stopping) {
    bool lobby_gone = stopping || recording->lobby_gone;
    bool abandoned = stopping || (lobby_gone && recording->match_gone);
    write_round(recording, abandoned);
    if (lobby_gone && recording->ended) publish(recording);
    return abandoned;
}

static void free_recording(sp_recording *recording) {
    sp_writer_destroy(&recording->writer);
    sp_queue_destroy(&recording->notes);
    sp_queue_destroy(&recording->remarks);
    free(recording);
}

void sp_scribe_work(void *argument) {
    sp_scribe *scribe = argument;
    sigset_t signals; /* a limit on the size of files should fail a write, not end the server */
    sigemptyset(&signals);
    sigaddset(&signals, SIGXFSZ);
    pthread_sigmask(SIG_BLOCK, &signals, NULL);

    sp_recording *recordings = NULL;
    for (bool stopping = false; !stopping;) {
        sp_time start = sp_clock_now();
        stopping = scribe->stopping;
        sp_recording **link = &recordings;
        while (*link)
            link = &(*link)->next;
        *link = atomic_exchange(&scribe->newcomers, NULL);
        for (link = &recordings; *link;) {
            sp_recording *recording = *link;
            if (serve(recording, stopping)) {
                *link = recording->next;
                free_recording(recording);
            } else {
                link = &recording->next;
            }
        }
        if (!stopping) sp_bell_wait(&scribe->bell, recordings ? start + ROUND_GAP : SP_NEVER);
    }
}
