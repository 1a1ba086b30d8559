#include "server/recorder/recorder_adapter.h"

#include "server/recorder/recorder.h"

_Static_assert((int)SP_PATH_BYTES >= (int)SP_RECORDING_PATH_BYTES, "a found path must fit");

sp_recorder_ops sp_recorder_ops_of(sp_recorder *recorder) {
    return (sp_recorder_ops){.recorder = recorder,
                             .record = sp_recorder_record,
                             .list = sp_recorder_list,
                             .find = sp_recorder_find,
                             .stamp = sp_recorder_stamp,
                             .tick = sp_recording_tick,
                             .let_go = sp_recording_release_match,
                             .name = sp_recording_name,
                             .chat = sp_recording_chat,
                             .finish = sp_recording_finish,
                             .release = sp_recording_release,
                             .failure = sp_recording_failure};
}
