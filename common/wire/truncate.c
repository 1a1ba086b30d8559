#include "common/wire/truncate.h"

#include <pb_common.h>
#include <pb_encode.h>
#include <string.h>

/* The state of a stream made by `pb_istream_from_buffer` is its place in the buffer. */
static const uint8_t *position(const pb_istream_t *stream) {
    return stream->state;
}

static bool is_full(const pb_field_iter_t *field) {
    return PB_HTYPE(field->type) == PB_HTYPE_REPEATED &&
           *(const pb_size_t *)field->pSize == field->array_size;
}

/* Marks the field present, and returns where its next value goes. */
static void *next_value(const pb_field_iter_t *field) {
    pb_size_t *size = field->pSize;
    if (PB_HTYPE(field->type) == PB_HTYPE_REPEATED)
        return (char *)field->pData + (size_t)field->data_size * (*size)++;
    if (PB_HTYPE(field->type) == PB_HTYPE_ONEOF) {
        if (*size != field->tag) memset(field->pData, 0, field->data_size);
        *size = field->tag;
    } else if (field->pSize) {
        *(bool *)field->pSize = true;
    }
    return field->pData;
}

static void read_string(const pb_istream_t *contents, const pb_field_iter_t *field) {
    const uint8_t *bytes = position(contents);
    size_t size = contents->bytes_left;
    if (size >= field->data_size) {
        size = field->data_size - 1U;
        while (size && (bytes[size] & 0xc0) == 0x80)
            size--;
    }
    char *text = next_value(field);
    memcpy(text, bytes, size);
    text[size] = '\0';
}

/* Has nanopb decode some whole fields into the message that `field` is in. */
static bool merge(pb_istream_t *stream, const pb_field_iter_t *field, const uint8_t *bytes,
                  size_t size) {
    pb_istream_t part = pb_istream_from_buffer(bytes, size);
    if (pb_decode_ex(&part, field->descriptor, field->message, PB_DECODE_NOINIT)) return true;
    PB_RETURN_ERROR(stream, PB_GET_ERROR(&part));
}

/* Each number goes to nanopb as a field of its own, so that reading can stop at any of them. */
static bool read_packed(pb_istream_t *contents, const pb_field_iter_t *field) {
    pb_wire_type_t wire_type = PB_WT_VARINT;
    if (PB_LTYPE(field->type) == PB_LTYPE_FIXED32) wire_type = PB_WT_32BIT;
    if (PB_LTYPE(field->type) == PB_LTYPE_FIXED64) wire_type = PB_WT_64BIT;
    while (contents->bytes_left && !is_full(field)) {
        uint8_t bytes[16];
        pb_ostream_t single = pb_ostream_from_buffer(bytes, sizeof bytes);
        const uint8_t *start = position(contents);
        if (!pb_skip_field(contents, wire_type)) return false;
        if (!pb_encode_tag(&single, wire_type, field->tag) ||
            !pb_write(&single, start, (size_t)(position(contents) - start)))
            PB_RETURN_ERROR(contents, "varint overflow");
        if (!merge(contents, field, bytes, single.bytes_written)) return false;
    }
    return true;
}

/* Whether a length-delimited value of this field may be, or hold, something too long. */
static bool can_overflow(const pb_field_iter_t *field) {
    return PB_ATYPE(field->type) == PB_ATYPE_STATIC &&
           (PB_LTYPE(field->type) == PB_LTYPE_STRING || PB_LTYPE_IS_SUBMSG(field->type) ||
            (PB_HTYPE(field->type) == PB_HTYPE_REPEATED &&
             PB_LTYPE(field->type) <= PB_LTYPE_LAST_PACKABLE));
}

static bool read_delimited(pb_istream_t *stream, const pb_field_iter_t *field) {
    pb_istream_t contents;
    if (!pb_make_string_substream(stream, &contents)) return false;
    bool valid = true;
    if (PB_LTYPE(field->type) == PB_LTYPE_STRING)
        read_string(&contents, field);
    else if (PB_LTYPE_IS_SUBMSG(field->type))
        valid = sp_decode_truncating(&contents, field->submsg_desc, next_value(field));
    else
        valid = read_packed(&contents, field);
    return pb_close_string_substream(stream, &contents) && valid;
}

static bool read_field(pb_istream_t *stream, const pb_msgdesc_t *type, void *message) {
    const uint8_t *start = position(stream);
    pb_wire_type_t wire_type;
    uint32_t tag;
    bool at_end;
    if (!pb_decode_tag(stream, &wire_type, &tag, &at_end)) return false;
    if (!tag) PB_RETURN_ERROR(stream, "zero tag");
    pb_field_iter_t field;
    if (!pb_field_iter_begin(&field, type, message) || !pb_field_iter_find(&field, tag) ||
        is_full(&field))
        return pb_skip_field(stream, wire_type);
    if (wire_type == PB_WT_STRING && can_overflow(&field)) return read_delimited(stream, &field);
    return pb_skip_field(stream, wire_type) &&
           merge(stream, &field, start, (size_t)(position(stream) - start));
}

bool sp_decode_truncating(pb_istream_t *stream, const pb_msgdesc_t *type, void *message) {
    while (stream->bytes_left)
        if (!read_field(stream, type, message)) return false;
    return true;
}
