#include "io/write/cost_fields.h"

#include <math.h>

#include "io/write/text/blocker_words.h"

void stw_emit_node_costs(stw_emitter *emitter, const stw_plan *plan)
{
    stw_open_map(emitter, plan->node_costs.count);
    STW_EACH (each, plan->node_costs)
        stw_emit_number(stw_name_key(emitter, each->node), each->price);
    stw_close_map(emitter);
}

static void emit_blocker(stw_emitter *emitter, stw_arena *scratch, const stw_blocker *blocker)
{
    stw_open_map(emitter, 10);
    stw_emit_text(stw_key(emitter, "subject"),
                  stw_format(scratch, "%s %s", blocker->subject.kind, blocker->subject.key));
    stw_emit_text(stw_key(emitter, "reason"), stw_node_reason_name(blocker->reason));
    stw_emit_text(stw_key(emitter, "podReason"),
                  blocker->reason == STW_BLOCKED_BY_POD ? stw_drainability_name(blocker->drainability) : NULL);
    stw_emit_name(stw_key(emitter, "budget"), blocker->budget ? blocker->budget->key : NULL);
    stw_emit_names(stw_key(emitter, "nodes"), blocker->nodes.items, blocker->nodes.count);
    stw_emit_number(stw_key(emitter, "costPerHour"), blocker->cost);
    stw_emit_count(stw_key(emitter, "nodesAlone"), blocker->held_alone);
    stw_emit_number(stw_key(emitter, "costPerHourAlone"),
                    isnan(blocker->cost) && !blocker->held_alone ? NAN : blocker->cost_alone);
    stw_emit_text(stw_key(emitter, "cause"), stw_blocker_cause(scratch, blocker));
    stw_emit_text(stw_key(emitter, "fix"), stw_blocker_remedy(scratch, blocker, false));
    stw_close_map(emitter);
}

void stw_emit_blockers(stw_emitter *emitter, stw_arena *scratch, const stw_blockers *blockers)
{
    stw_open_array(emitter, blockers->list.count);
    STW_EACH (blocker, blockers->list)
        emit_blocker(emitter, scratch, blocker);
    stw_close_array(emitter);
}
