#include "server/net/linger.h"
#include "tests/support/test.h"

enum { CAPACITY = 8 };

static sp_linger_list list;

static sp_linger_share *share(uint8_t address) {
    return sp_linger_share_of(&list, &(sp_address){.bytes = {address}});
}

/* Returns the socket that had to go, if any. */
static sp_lingerer *add(sp_lingerer *socket, uint8_t address, int max_share) {
    sp_lingerer *victim = sp_linger_victim(&list, share(address), max_share);
    if (victim) sp_linger_remove(&list, victim);
    sp_linger_add(&list, socket, share(address), 0);
    return victim;
}

static void start(void) {
    memset(&list, 0, sizeof list);
    sp_linger_init(&list, CAPACITY, 1);
}

TEST(a_full_list_loses_the_oldest_socket_of_the_address_that_holds_the_most) {
    static sp_lingerer first;
    static sp_lingerer last;
    static sp_lingerer flood[100];
    start();
    assert_null(add(&first, 1, CAPACITY));
    for (int i = 0; i < SP_COUNT(flood); i++)
        assert_ptr_equal(add(&flood[i], 2, CAPACITY), i < 7 ? NULL : &flood[i - 7]);
    assert_ptr_equal(add(&last, 3, CAPACITY), &flood[93]);
    assert_int_equal(list.count, CAPACITY);
}

TEST(an_address_past_its_share_loses_its_own_oldest_though_there_is_room) {
    static sp_lingerer sockets[4];
    start();
    assert_null(add(&sockets[0], 1, 2));
    assert_null(add(&sockets[1], 2, 2));
    assert_null(add(&sockets[2], 2, 2));
    assert_ptr_equal(add(&sockets[3], 2, 2), &sockets[1]);
}

RUN_TESTS(CASE(a_full_list_loses_the_oldest_socket_of_the_address_that_holds_the_most),
          CASE(an_address_past_its_share_loses_its_own_oldest_though_there_is_room))
