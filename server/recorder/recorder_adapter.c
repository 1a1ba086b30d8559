#include "server/recorder/recorder_adapter.h"

#include "server/recorder/recorder.h"

_Static_assert((int)SP_PATH_BYTES >= (int)SP_RECORDING_PATH_BYTES, "a found path must fit");

sp_archive sp_archive_of(sp_scribe *scribe) {
    return (sp_archive){.scribe = scribe,
                        .record = sp_scribe_record,
                        .list = sp_scribe_list,
                        .find = sp_scribe_find,
                        .stamp = sp_scribe_stamp,
                        .tick = sp_recording_tick,
                        .let_go = sp_recording_let_go,
                        .name = sp_recording_name,
                        .chat = sp_recording_chat,
                        .finish = sp_recording_finish,
                        .release = sp_recording_release,
                        .failure = sp_recording_failure};
}
