/* The options of a load test, and the role that they give each client. */
#pragma once

#include "common/base/numbers.h"
#include "common/options/options.h"
#include "common/wire/message.h"

enum { SP_MAX_CLIENTS = 100000, SP_MAX_LOAD_ROOMS = 10000, SP_MAX_LOAD_THREADS = 64 };

typedef enum { SP_OVER_TCP, SP_OVER_WEBSOCKET, SP_OVER_BOTH } sp_transport_kind;

typedef struct {
    int players, spectators, rooms;
    int detail;       /* an index into SP_DETAIL_WORDS */
    int frame_rate;   /* a `spate_FrameRate` */
    const char *view; /* as it was typed, or NULL; the caller reads it into the next two */
    int view_width, view_height;
    int transport; /* an `sp_transport_kind` */
    int decode, input_rate;
    sp_time ramp, warm_up, seconds, ramp_down, timeout;
    int slow, stall, churn; /* percent */
    int slow_rate;          /* kbit/s */
    sp_time stall_time, stay;
    int threads, max_lag_ms;
} sp_plan;

/* The members whose defaults depend on others. */
#define SP_PLAN_UNSET ((sp_plan){.players = -1, .spectators = -1, .transport = -1, .ramp = -1})

extern const sp_option SP_PLAN_LOAD_OPTIONS[], SP_PLAN_TIME_OPTIONS[], SP_PLAN_IMPAIRMENT_OPTIONS[],
    SP_PLAN_GENERATOR_OPTIONS[];
extern const char *const SP_PLAN_TRANSPORTS[];

/* Settles how many clients there are, and checks that the plan can be carried out. */
bool sp_plan_complete(sp_plan *plan, sp_error *error);

/* How long the clients take to arrive. */
sp_time sp_plan_ramp(const sp_plan *plan);

typedef enum { SP_STEADY, SP_CHURNS, SP_READS_SLOWLY, SP_STALLS } sp_impairment;

typedef struct {
    bool player, websocket, decodes;
    int room;     /* 0 is main */
    bool creator; /* makes the room, and is steady so that the room lasts */
    sp_impairment impairment;
    double place; /* in a ramp, from 0 to 1 */
} sp_role;

/* The players come first, and then the spectators. */
sp_role sp_plan_role(const sp_plan *plan, int client);
