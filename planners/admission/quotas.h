/* ResourceQuotas, as a ledger with a line for each resource of each. */
#pragma once

#include "planners/admission/server.h"

typedef struct {
    stw_quota quota;
    stw_quantity hard;
} stw_quota_line;

typedef struct {
    uint32_t line;
    bool outlasts_grace; /* a pod that is stuck Terminating goes on paying it */
    int64_t amount;
} stw_charge;

typedef STW_LIST(stw_charge) stw_charges;

typedef struct {
    stw_arena *arena;
    const stw_state *state;
    STW_LIST(stw_quota_line) lines;
    int64_t *used;  /* by line. A run takes a copy of its own */
    stw_map firsts; /* of each namespace's lines, plus one */
    stw_map known;  /* charges, by shape and details */
} stw_ledger;

/* What is used is the greater of a quota's status and what the state shows. */
stw_ledger *stw_open_ledger(stw_arena *arena, const stw_state *state, stw_time now);

/* Writes what is used into the quotas' status. */
void stw_close_ledger(const stw_api_server *server, const stw_ledger *ledger);

/* Not for several threads at once. */
const stw_charges *stw_charges_of_pod(stw_ledger *ledger, const stw_shape *shape, const stw_pod_details *details);
stw_charges stw_charges_of_claim(const stw_ledger *ledger, stw_str namespace_name, const stw_storage_terms *terms);
stw_charges stw_charges_of_device_claim(const stw_ledger *ledger, const stw_resource_claim *claim);
stw_charges stw_charges_of_workload(const stw_ledger *ledger, stw_str namespace_name, stw_kind kind);

/* Pays all the charges and returns null or, paying none, returns the first that is too much. */
const stw_charge *stw_pay(const stw_ledger *ledger, int64_t *used, const stw_charges *charges);
void stw_refund(int64_t *used, const stw_charges *charges, bool is_stuck);

/* Gives back what a pod of the state was counted for. */
void stw_refund_pod(stw_ledger *ledger, const stw_pod *pod, stw_time now);

const char *stw_word_overdraft(stw_arena *arena, const stw_ledger *ledger, const int64_t *used,
                               const stw_charge *charge);

/* A quota on cpu or memory makes every container name its amount. Returns the complaint, or null. */
const char *stw_why_unmetered(const stw_api_server *server, const stw_shape *shape, const stw_pod_details *details,
                              const stw_recipe *recipe);

/* Warns of the namespace's quotas that are used up for objects which are not counted here, such as Secrets. */
void stw_warn_of_other_quotas(const stw_api_server *server, const stw_ledger *ledger, stw_str namespace_name);
