#include "server/room/budget.h"

#include "common/text/text.h"

enum { SHARES = 4, DEFAULT_CONNECTIONS = 32 };

/* Visitors together may be promised this many shares of processor time, which is twice what there
 * is. Estimates are high, matches pause, and when time does run short the costly ones slow. */
enum { CPU_SHARES = 2 * SHARES };

int sp_budget_share_of(int limit) {
    return sp_divide_up(limit, SHARES);
}

sp_budget sp_budget_start(const sp_limits *limits, int cores, const sp_address_budget *payer) {
    sp_time share = cores * SP_SECOND / SHARES;
    int connections = sp_clamp(limits->max_per_address, DEFAULT_CONNECTIONS, 1 << 16);
    return (sp_budget){limits->max_cells, share / DEFAULT_CONNECTIONS * connections, payer};
}

/* A match that wants more than a share is slowed when time is short, so it counts as one share. */
static sp_cost capped(const sp_budget *budget, sp_cost cost) {
    return (sp_cost){cost.cells, sp_min64(cost.cpu, budget->cpu_share)};
}

void sp_budget_add(sp_budget *budget, int64_t reserve, const sp_claim *claims, int count) {
    int64_t cells = 0;
    for (const sp_claim *claim = claims; claim < claims + count; claim++) {
        sp_cost cost = capped(budget, claim->cost);
        cells += cost.cells;
        if (claim->reserved)
            budget->reserves_in_use += cost.cells;
        else
            budget->visitors.cpu += cost.cpu;
        if (claim->payer && claim->payer == budget->payer)
            budget->payers = sp_cost_sum(budget->payers, cost);
    }
    budget->reserves += reserve;
    budget->visitors.cells += cells > reserve ? cells - reserve : 0;
}

static bool check_total(const sp_budget *budget, sp_claim claim, sp_error *error) {
    int64_t taken =
        claim.reserved ? budget->reserves_in_use : budget->reserves + budget->visitors.cells;
    return taken + claim.cost.cells <= budget->max_cells ||
           sp_fail(error, "The server's matches would pass its limit of %s cells%s.",
                   sp_grouped(budget->max_cells).text,
                   !claim.reserved && budget->reserves ? ", with those kept for its own rooms"
                                                       : "");
}

static bool check_share(const sp_budget *budget, sp_cost cost, sp_error *error) {
    if (!budget->payers.cells) return true;
    sp_cost total = sp_cost_sum(budget->payers, capped(budget, cost));
    if (total.cells > budget->max_cells / SHARES)
        return sp_fail(error, "The rooms of one address may play on %s cells at once.",
                       sp_grouped(budget->max_cells / SHARES).text);
    return total.cpu <= budget->cpu_share ||
           sp_fail(error, "The rooms of your address would pass their share of the server's time, "
                          "which goes by cells, particles, teams and tick rate.");
}

static bool check_last_quarter(const sp_budget *budget, sp_cost cost, bool ordinary,
                               sp_error *error) {
    if (ordinary && !budget->payers.cells) return true;
    sp_cost all = {budget->max_cells - budget->reserves, CPU_SHARES * budget->cpu_share};
    sp_cost open = {all.cells - all.cells / SHARES, all.cpu - all.cpu / SHARES};
    return sp_cost_fits(sp_cost_sum(budget->visitors, capped(budget, cost)), open) ||
           sp_fail(error, "The server is nearly full, and keeps the rest for one small match from "
                          "each address.");
}

bool sp_budget_check(const sp_budget *budget, sp_claim claim, sp_error *error) {
    if (!check_total(budget, claim, error)) return false;
    return claim.reserved || !budget->payer ||
           (check_share(budget, claim.cost, error) &&
            check_last_quarter(budget, claim.cost, claim.ordinary, error));
}

bool sp_budget_charge(sp_address_budget *address, int cells, sp_time now, sp_error *error) {
    enum { CELLS_A_SECOND = 1 << 20, SECONDS_IN_A_BURST = 32 };
    sp_time cost = cells * SP_SECOND / CELLS_A_SECOND + 1;
    int burst = (int)sp_min64(SECONDS_IN_A_BURST * SP_SECOND / cost, INT32_MAX);
    return sp_rate_limit_spend(&address->work, cost, burst, now) ||
           sp_fail(error,
                   "Your address has had too many large maps prepared. Try again in a moment.");
}
