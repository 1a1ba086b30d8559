/* Writes text to a descriptor on a thread of its own, so that a reader who stops holds up nobody.
 * The descriptor's flags are left alone, since other processes may share it. Any thread may add
 * text. What does not fit the queue, or cannot be written, is dropped and counted. */
#pragma once

#include "common/base/error.h"
#include "common/base/numbers.h"

/* Important text is still taken long after ordinary text is refused. */
enum { SP_MAX_QUEUED_TEXT_BYTES = 256 << 10, SP_MAX_QUEUED_IMPORTANT_BYTES = 4 << 20 };

typedef struct sp_line_writer sp_line_writer;

/* Words a line that says how many were dropped. It is written once the reader has caught up. */
typedef void sp_drop_report(char *line, size_t capacity, int64_t dropped);

/* `report` may be NULL. Returns NULL when memory or threads run out. */
sp_line_writer *sp_line_writer_create(int descriptor, sp_drop_report *report);

/* Queues the text, which is written or dropped as a whole. Never waits for the reader. */
SP_PRINTF(3, 4)
void sp_line_writer_print(sp_line_writer *writer, bool important, const char *format, ...);

/* Waits until the queue is empty, or for `timeout` at most. Returns whether it is empty. */
bool sp_line_writer_flush(sp_line_writer *writer, sp_time timeout);

/* Does not wait: the thread frees the writer, once any write has ended. Accepts NULL. */
void sp_line_writer_destroy(sp_line_writer *writer);
