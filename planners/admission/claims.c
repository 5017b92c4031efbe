#include "planners/admission/claims.h"

#include "kernel/snapshot/storage.h"
#include "kernel/state/matching.h"
#include "planners/admission/limit_ranges.h"

/* Of several defaults the API server takes the newest, then the first by name. */
static stw_str default_storage_class(const stw_state *state)
{
    const stw_storage_class *best = NULL;

    STW_EACH_ROW (stw_storage_class, each, state, STW_STORAGE_CLASSES)
        if (each->is_default && (!best || each->created > best->created ||
                                 (each->created == best->created && stw_compare_text(each->key, best->key) < 0)))
            best = each;
    return best ? best->key : NULL;
}

static int smallest_first(const void *one, const void *other)
{
    const stw_volume *first = one, *second = other;

    if (!first->claim != !second->claim) /* one that is reserved comes before any other */
        return first->claim ? -1 : 1;
    return first->terms.size != second->terms.size ? STW_ORDER(first->terms.size, second->terms.size)
                                                   : stw_by_name(one, other);
}

static bool suits(const stw_volume *volume, const stw_pvc *claim)
{
    return volume->key && (!claim->volume || claim->volume == volume->key) &&
           (!volume->claim || volume->claim == claim->key) && (!volume->claim_uid || volume->claim_uid == claim->uid) &&
           stw_can_hold(volume, claim) && !(claim->terms.access_modes & ~volume->terms.access_modes) &&
           (!claim->selector || stw_selects(claim->selector, volume->labels));
}

static bool take_free_volume(stw_claim_desk *desk, const stw_pvc *claim, stw_volume *taken)
{
    if (!desk->has_looked) {
        STW_EACH_ROW (stw_volume, volume, desk->server->state, STW_VOLUMES)
            if (volume->flags & STW_VOLUME_AVAILABLE)
                STW_PUSH(desk->server->scratch, desk->free_volumes, *volume);
        STW_SORT(desk->free_volumes, smallest_first);
        desk->has_looked = true;
    }
    STW_EACH (volume, desk->free_volumes) {
        if (suits(volume, claim)) {
            *taken = *volume;
            volume->key = NULL;
            return true;
        }
    }
    return false;
}

static bool has_several_zones(const stw_api_server *server)
{
    stw_str key = stw_named(server, "topology.kubernetes.io/zone"), first = NULL;

    STW_EACH_ROW (stw_node, node, server->state, STW_NODES) {
        stw_str zone = stw_label_value(node->labels, key);

        if (first && zone && zone != first)
            return true;
        first = first ? first : zone;
    }
    return false;
}

static bool provision(const stw_api_server *server, const stw_storage_class *class, const stw_pvc *claim,
                      stw_volume *made)
{
    if (!class || !class->provisioner || stw_is(class->provisioner, "kubernetes.io/no-provisioner") || claim->volume ||
        claim->selector)
        return false;

    stw_str name = stw_named(server, stw_format(server->scratch, "for-%s", claim->key));

    *made = (stw_volume){name, .terms = claim->terms, .node_affinity = class->allowed_topologies,
                         .csi_driver = class->provisioner, .handle = name};
    if (has_several_zones(server))
        stw_caution(server,
                    "StorageClass %s makes volumes before their pods have nodes: they are taken to be in reach of all "
                    "zones that it allows, though a disk may hold its pod to one",
                    class->key);
    return true;
}

static void bind_at_once(stw_claim_desk *desk, stw_pvc *claim)
{
    stw_state *state = desk->server->state;
    stw_str name = stw_storage_class_of(&claim->terms);
    const stw_storage_class *class = name ? stw_state_find(state, STW_STORAGE_CLASSES, name) : NULL;
    stw_volume volume;

    if (class && class->waits_for_consumer && !claim->volume)
        return;
    if (!take_free_volume(desk, claim, &volume) && !provision(desk->server, class, claim, &volume))
        return;
    volume.claim = claim->key;
    volume.flags &= ~(uint64_t)STW_VOLUME_AVAILABLE;
    claim->volume = volume.key;
    claim->flags |= STW_PVC_BIND_COMPLETED;
    stw_state_put(state, STW_VOLUMES, &volume);
}

const char *stw_admit_claim(stw_claim_desk *desk, stw_pvc claim)
{
    const stw_api_server *server = desk->server;
    stw_str namespace_name = stw_namespace_of(server->state, claim.key);
    const char *why = stw_why_claim_is_out_of_range(server, namespace_name, claim.terms.size);

    if (!claim.terms.storage_class && !claim.volume)
        claim.terms.storage_class = default_storage_class(server->state);

    stw_charges charges = stw_charges_of_claim(desk->ledger, namespace_name, &claim.terms);
    const stw_charge *over = why ? NULL : stw_pay(desk->ledger, desk->ledger->used, &charges);

    if (why || over)
        return why ? why : stw_word_overdraft(server->scratch, desk->ledger, desk->ledger->used, over);
    bind_at_once(desk, &claim);
    stw_state_put(server->state, STW_PVCS, &claim);
    return NULL;
}
