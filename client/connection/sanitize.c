#include "client/connection/sanitize.h"

#include "common/text/text.h"

#include <pb_common.h>

static pb_size_t items_in(const pb_field_iter_t *field) {
    switch (PB_HTYPE(field->type)) {
    case PB_HTYPE_REPEATED: return *(const pb_size_t *)field->pSize;
    case PB_HTYPE_ONEOF: return *(const pb_size_t *)field->pSize == field->tag;
    default: return 1;
    }
}

static void sanitize_fields(const pb_msgdesc_t *type, void *message) {
    pb_field_iter_t field;
    for (bool more = pb_field_iter_begin(&field, type, message); more;
         more = pb_field_iter_next(&field)) {
        if (PB_ATYPE(field.type) != PB_ATYPE_STATIC) continue;
        for (size_t i = 0; i < items_in(&field); i++) {
            char *item = (char *)field.pData + i * field.data_size;
            if (PB_LTYPE(field.type) == PB_LTYPE_STRING) sp_text_clean(item, false);
            if (PB_LTYPE_IS_SUBMSG(field.type)) sanitize_fields(field.submsg_desc, item);
        }
    }
}

void sp_sanitize(spate_ServerMessage *message) {
    if (message->which_kind != spate_ServerMessage_frame_tag)
        sanitize_fields(spate_ServerMessage_fields, message);
}
