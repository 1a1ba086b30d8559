#include "server/stream/downsample.h"
#include "tests/support/pictures.h"
#include "tests/support/test.h"

TEST(detail_one_shows_every_particle_with_its_team_and_a_quarter_of_health) {
    sp_board board = make_board(300, 40);
    for (int health = 1; health <= SP_FULL_HEALTH; health++)
        sp_board_put(&board, health, 7, 1 + health % 3, health);
    picture_stream frames = open_picture_stream(300, 40, 1);
    send_board(&frames, &board, frames.view.all);
    const sp_picture *picture = &frames.reader.picture;
    for (int y = 0; y < 40; y++)
        for (int x = 0; x < 300; x++)
            assert_int_equal(picture->blocks[y * picture->stride + x],
                             y == 7 && x >= 1 && x <= 255 ? 8 * (x % 3) + 1 + x / 64 : 0);
    close_picture_stream(&frames);
    free_board(&board);
}

/* The block that `cells` of team 1 make, with `rivals` of team 0, when it last showed `shown`. */
static uint16_t coarse_block(int cells, int rivals, int health, uint16_t shown) {
    enum { BLOCK = SP_REGION_SIDE + 1 };
    sp_board board = make_board(64, 40);
    for (int i = 0; i < cells + rivals; i++)
        sp_board_put(&board, 8 + i % 8, 8 + i / 8, 1 + (i < cells), health);
    sp_region before = {.has_planes = true};
    before.owners[BLOCK] = shown ? (uint8_t)(sp_block_team(shown) + 1) : 0;
    before.shades[BLOCK] = (uint8_t)sp_block_shade(shown);
    sp_region now;
    sp_downsample(&board, (sp_point){0, 0}, 8, &before, &now);
    free_board(&board);
    return now.first_owner ? sp_block(now.owners[BLOCK] - 1, now.shades[BLOCK]) : 0;
}

TEST(a_coarse_block_shows_owner_density_and_hurt_and_is_slow_to_change) {
    for (int density = 1; density < SP_DENSITIES; density++)
        assert_int_equal(coarse_block(SP_DENSITY_FILL[density], 0, 255, 0), sp_block(1, density));
    assert_int_equal(coarse_block(64, 0, 40, 0), sp_block(1, 7));
    assert_int_equal(coarse_block(35, 29, 255, 0), sp_block(1, 4));
    assert_int_equal(coarse_block(35, 29, 255, sp_block(0, 4)), sp_block(0, 4));
    assert_int_equal(coarse_block(50, 14, 255, sp_block(0, 4)), sp_block(1, 4));
    assert_int_equal(coarse_block(56, 0, 255, sp_block(1, 3)), sp_block(1, 3));
    assert_int_equal(coarse_block(56, 0, 255, sp_block(1, 4)), sp_block(1, 4));
    assert_int_equal(coarse_block(0, 0, 255, sp_block(1, 1)), 0);
}

RUN_TESTS(CASE(detail_one_shows_every_particle_with_its_team_and_a_quarter_of_health),
          CASE(a_coarse_block_shows_owner_density_and_hurt_and_is_slow_to_change))
