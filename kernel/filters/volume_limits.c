/* CSI attach limits. Binding a claim changes which volume it stands for, so a node's distinct volumes are counted
 * afresh for each test. A counter of its pods' volumes, repeats included, spares that on nodes far below the limit. */
#include "kernel/filters/filter.h"

typedef struct {
    const stw_simulation *sim;
    stw_str driver;
    stw_arena scratch;
    stw_map seen;
} tally;

static bool has_volumes(const stw_class *class)
{
    return class->details->pvcs || class->shape->disks;
}

static size_t volume_uses(const stw_class *class)
{
    return STW_LENGTH(class->details->pvcs) + STW_LENGTH(class->shape->disks);
}

static stw_traits prepare(stw_builder *builder, stw_class *class)
{
    stw_storage *storage = &builder->snapshot->storage;

    if (!storage->attach_points || !has_volumes(class))
        return STW_NEVER_REFUSES;
    if (!storage->counts_uses)
        storage->uses = stw_add_counter(builder, NULL, NULL);
    storage->counts_uses = true;
    return STW_ALL_TRAITS;
}

static void enlist(stw_builder *builder, stw_class *class)
{
    const stw_storage *storage = &builder->snapshot->storage;

    for (size_t use = 0; storage->counts_uses && use < volume_uses(class); use++)
        STW_PUSH(builder->arena, class->counted_in, storage->uses);
}

enum {
    IN_USE = 1,
    ATTACHED = 2
};

/* Marks one of the driver's volumes. Returns 1 if it had none of the marks `unless`. */
static int64_t note(tally *count, stw_attachment volume, size_t mark, size_t unless)
{
    if (volume.driver != count->driver)
        return 0;

    stw_map_value *marks = STW_MAP_AT(&count->scratch, &count->seen, volume.handle, volume.is_claim);
    bool is_new = !(marks->number & unless);

    marks->number |= mark;
    return is_new;
}

/* The class's volumes that no pod noted so far uses. */
static int64_t note_class(tally *count, const stw_class *class)
{
    int64_t added = 0;

    STW_EACH_OF (disk, class->shape->disks)
        if (stw_driver_of_disk(disk->source) && stw_is(count->driver, stw_driver_of_disk(disk->source)))
            added += note(count, (stw_attachment){.driver = count->driver, .handle = disk->name}, IN_USE, IN_USE);
    STW_EACH (claim, class->constraints->pvcs) {
        const stw_volume_record *volume = *claim ? stw_volume_of(count->sim, *claim) : NULL;

        if (*claim)
            added += note(count, volume ? volume->attachment : (*claim)->attachment, IN_USE, IN_USE);
    }
    return added;
}

static int64_t note_node(tally *count, const stw_attach_point *point, stw_node_id node)
{
    const stw_snapshot *snapshot = count->sim->snapshot;
    int64_t present = 0;

    STW_EACH_POD_ON (pod, count->sim, node)
        present += note_class(count, stw_class_of(snapshot, pod));
    if (node >= snapshot->node_count) {
        size_t template = stw_template_of(count->sim, node);

        for (size_t pod = 0; pod < snapshot->templates.items[template].pods.count; pod++)
            present += note_class(count, &snapshot->classes.items[snapshot->template_class_ids[template][pod]]);
    }
    STW_EACH (volume, point->attached)
        present += note(count, *volume, ATTACHED, IN_USE | ATTACHED);
    return present;
}

typedef struct {
    tally count;
    const stw_class *class;
    stw_node_id node;
    int64_t limit;
    bool exceeded;
} check;

static void run_check(void *context)
{
    check *it = context;
    const stw_simulation *sim = it->count.sim;
    int64_t present = note_node(&it->count, &sim->snapshot->storage.attach_points[sim->models[it->node]], it->node);
    int64_t added = note_class(&it->count, it->class);

    it->exceeded = added > 0 && present + added > it->limit;
}

static stw_refusal test(const stw_simulation *sim, const stw_class *class, stw_node_id node)
{
    const stw_storage *storage = &sim->snapshot->storage;
    const stw_attach_point *point = &storage->attach_points[sim->models[node]];
    int64_t at_most = stw_count_at(sim, storage->uses, node) + (int64_t)(point->attached.count + volume_uses(class));

    STW_EACH_OF (limit, point->limits) {
        check it = {{.sim = sim, .driver = limit->driver}, class, node, limit->count, false};

        if (at_most <= limit->count)
            continue;
        stw_with_scratch(&it.count.scratch, run_check, &it);
        if (it.exceeded)
            return STW_TOO_MANY_VOLUMES;
    }
    return STW_FITS;
}

/* Few nodes come near a limit, so planners may overlook it. What they propose is tested all the same. */
const stw_filter stw_volume_limits = {"NodeVolumeLimits", .prepare = prepare, .enlist = enlist, .test = test,
                                      .same_on_model = stw_same_on_any_model};
