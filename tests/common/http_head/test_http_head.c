#include "common/http_head/http_head.h"
#include "tests/support/test.h"

static void list_header(void *list, const char *name, sp_bytes piece, bool first) {
    if (first) sp_http_text_append(list, (sp_bytes){(const uint8_t *)name, strlen(name)});
    sp_http_text_append(list, piece);
}

TEST(a_head_reads_the_same_however_it_is_cut_and_leaves_the_body) {
    static const char TEXT[] = "HTTP/1.0 404 No\r\nOne: 11\r\nContent-Length: 4\r\n\r\nbody";
    for (size_t cut = 0; cut < strlen(TEXT) - strlen("body"); cut++) {
        sp_http_text list = {""};
        sp_http_message_head head;
        sp_http_head_init(&head, SP_HTTP_RESPONSE, list_header, &list);
        sp_bytes start = {(const uint8_t *)TEXT, cut};
        sp_bytes rest = {(const uint8_t *)TEXT + cut, strlen(TEXT) - cut};
        assert_int_equal(sp_http_head_read(&head, &start), SP_HTTP_INCOMPLETE);
        assert_int_equal(sp_http_head_read(&head, &rest), SP_HTTP_COMPLETE);
        assert_int_equal(head.status, 404);
        assert_true(head.is_http_1_0);
        assert_string_equal(list.text, "One11Content-Length4");
        assert_string_equal((const char *)rest.data, "body");
    }
}

TEST(a_request_has_a_method_and_a_target_and_is_no_response) {
    static const uint8_t TEXT[] = "HEAD /a?b HTTP/1.1\r\n\r\n";
    sp_http_message_head head;
    sp_http_head_init(&head, SP_HTTP_REQUEST, NULL, NULL);
    assert_int_equal(sp_http_head_read(&head, &(sp_bytes){TEXT, sizeof TEXT}), SP_HTTP_COMPLETE);
    assert_string_equal(head.method, "HEAD");
    assert_string_equal(head.target.text, "/a?b");
    sp_http_head_init(&head, SP_HTTP_RESPONSE, NULL, NULL);
    assert_int_equal(sp_http_head_read(&head, &(sp_bytes){TEXT, sizeof TEXT}), SP_HTTP_MALFORMED);
}

RUN_TESTS(CASE(a_head_reads_the_same_however_it_is_cut_and_leaves_the_body),
          CASE(a_request_has_a_method_and_a_target_and_is_no_response))
