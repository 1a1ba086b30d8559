#include "common/snapshot/walls.h"
#include "tests/support/maps.h"
#include "tests/support/test.h"

TEST(walls_survive_the_wire_on_every_kind_of_map) {
    enum { CELLS = 301 * 203 };
    static uint8_t bytes[CELLS + 1];
    static uint8_t cells[CELLS + 1];
    for (map_kind kind = 0; kind < MAP_KINDS; kind++) {
        sp_map map = make_map(kind, 301, 203);
        size_t size = sp_walls_encode(map.floor, CELLS, bytes);
        assert_int_equal(sp_walls_encode(map.floor, CELLS, NULL), size);
        assert_true(sp_walls_decode(bytes, size, cells, CELLS));
        assert_memory_equal(cells, map.floor, CELLS);
        assert_false(sp_walls_decode(bytes, size - 1, cells, CELLS));
        assert_false(sp_walls_decode(bytes, size, cells, CELLS - 1));
        assert_false(sp_walls_decode(bytes, size, cells, CELLS + 1));
        sp_map_destroy(&map);
    }
}

TEST(walls_are_varints_that_start_with_a_run_of_wall) {
    uint8_t cells[302] = {0};
    memset(cells, 1, 300);
    uint8_t bytes[8];
    assert_int_equal(sp_walls_encode(cells, sizeof cells, bytes), 4);
    assert_memory_equal(bytes, "\x00\xac\x02\x02", 4);
    assert_false(sp_walls_decode((const uint8_t *)"\x80\x80\x80\x80\x80\x80\x00", 7, cells, 0));
}

RUN_TESTS(CASE(walls_survive_the_wire_on_every_kind_of_map),
          CASE(walls_are_varints_that_start_with_a_run_of_wall))
