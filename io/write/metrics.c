#include "io/write/metrics.h"

#include "io/write/gauges.h"

/* The smaller groups share one label. */
enum {
    MOST_GROUPS = 50
};

#define GIB (1024.0 * 1024 * 1024)

static double seconds_at(stw_time time)
{
    return (double)time / STW_SECOND;
}

static void put_totals(stw_output *output, const stw_overview *overview)
{
    const stw_plan *plan = overview->plan;
    size_t added = 0;

    STW_EACH (growth, plan->scale_up)
        added += (size_t)(growth->to - growth->from);
    stw_put_gauge(output, "plan_timestamp_seconds", "The time for which the plan was made.", seconds_at(plan->now));
    stw_put_gauge(output, "nodes", "The nodes before the plan.", (double)plan->summary.nodes);
    stw_put_gauge(output, "nodes_to_add", "The nodes that the plan adds.", (double)added);
    stw_put_gauge(output, "nodes_to_remove", "The nodes that the plan removes.", (double)plan->scale_down.count);
    stw_put_gauge(output, "pods", "The pods that have not finished.", (double)plan->summary.pods);
    stw_put_gauge(output, "pending_pods", "The pods that wait for a node.", (double)plan->summary.pending_pods);
    stw_put_gauge(output, "unschedulable_pods", "The pods that get no node, even with new ones.",
                  (double)plan->unschedulable.count);
    stw_put_gauge(output, "pod_moves", "The pods that the removals move.", (double)overview->moves);
    stw_put_gauge(output, "taint_evictions", "The pods that a taint evicts, now or later.",
                  (double)plan->evictions.count);
    stw_put_gauge(output, "stranded_pods", "The most pods that a rehearsal left with no node.",
                  (double)plan->rehearsal.most_stranded);
    stw_put_gauge(output, "warnings", "The plan's warnings.", (double)plan->warnings.count);
}

static void put_costs(stw_output *output, const stw_overview *overview)
{
    const stw_summary *summary = &overview->plan->summary;

    if (!overview->has_prices)
        return;
    stw_put_gauge(output, "hourly_cost", "The cost of the groups before the plan.", summary->cost_before);
    stw_put_gauge(output, "planned_hourly_cost", "Their cost after it.", summary->cost_after);
    stw_put_gauge(output, "growth_hourly_cost", "The cost of the nodes that are added for pending pods.",
                  overview->growth_cost);
    stw_put_gauge(output, "blocked_hourly_cost", "The cost of the nodes that blockers hold.",
                  overview->plan->blockers.cost);
}

static void put_causes(stw_output *output, const stw_plan *plan)
{
    stw_gauge kept = {output, "kept_nodes", "The nodes that stay, by reason.", false};
    size_t counts[STW_NODE_REASON_COUNT] = {0};

    STW_EACH (node, plan->unremovable)
        counts[node->reason]++;
    for (stw_node_reason reason = STW_REMOVABLE + 1; reason < STW_NODE_REASON_COUNT; reason++)
        stw_put_sample(&kept, "reason", stw_node_reason_name(reason), (double)counts[reason]);
    stw_put_gauge(output, "blockers", "The workloads and settings that keep nodes which might go.",
                  (double)plan->blockers.list.count);
    stw_put_gauge(output, "blocked_nodes", "The nodes that they hold.", (double)plan->blockers.nodes);
}

static int largest_first(const void *one, const void *other)
{
    const stw_group_view *first = one, *second = other;

    return first->size != second->size ? STW_ORDER(second->size, first->size) : stw_by_name(one, other);
}

static double figure_of(const stw_group_view *group, size_t index)
{
    const double figures[] = {(double)group->size,         (double)group->added,     (double)group->removed,
                              group->cores.requested,      group->cores.allocatable, group->gib.requested * GIB,
                              group->gib.allocatable * GIB};

    return figures[index];
}

static void put_groups(stw_output *output, const stw_overview *overview)
{
    static const char *const gauges[][2] = {
        {"group_nodes", "A group's size."},
        {"group_nodes_to_add", "The nodes that the plan adds to it."},
        {"group_nodes_to_remove", "The nodes that the plan removes from it."},
        {"group_requested_cpu_cores", "What the pods on its nodes request."},
        {"group_allocatable_cpu_cores", "What its nodes can allocate."},
        {"group_requested_memory_bytes", "What the pods on its nodes request."},
        {"group_allocatable_memory_bytes", "What its nodes can allocate."},
    };
    size_t count = overview->groups.count;
    stw_group_view *groups = STW_COPY(output->arena, overview->groups.items, count);

    stw_sort(groups, count, sizeof *groups, largest_first);
    for (size_t figure = 0; figure < STW_COUNT_OF(gauges); figure++) {
        stw_gauge gauge = {output, gauges[figure][0], gauges[figure][1], false};
        double rest = 0;

        for (size_t index = 0; index < count; index++) {
            if (index < MOST_GROUPS)
                stw_put_sample(&gauge, "group", groups[index].name, figure_of(&groups[index], figure));
            else
                rest += figure_of(&groups[index], figure);
        }
        if (count > MOST_GROUPS)
            stw_put_sample(&gauge, "group", "(others)", rest);
    }
}

void stw_write_plan_metrics(stw_output *output, const stw_overview *overview)
{
    put_totals(output, overview);
    put_costs(output, overview);
    put_causes(output, overview->plan);
    put_groups(output, overview);
}

static double figure_of_row(const stw_saving_row *row, size_t index)
{
    const double figures[] = {row->saving.per_hour, (double)row->saving.nodes, row->saving.cores, row->saving.gib * GIB,
                              (double)(row->saving.moves + row->resized)};

    return figures[index];
}

void stw_write_savings_metrics(stw_output *output, const stw_savings *savings)
{
    static const char *const gauges[][2] = {
        {"savings_hourly_cost", "The cost that a lever saves beyond those before it."},
        {"savings_nodes", "The nodes that it saves."},
        {"savings_cpu_cores", "The cores that it saves."},
        {"savings_memory_bytes", "The memory that it saves."},
        {"savings_restarts", "The further restarts that it takes."},
    };

    stw_put_gauge(output, "savings_timestamp_seconds", "The time for which the savings were planned.",
                  seconds_at(savings->now));
    stw_put_gauge(output, "savings_present_hourly_cost", "The cost of the groups as they stand.", savings->cost);
    stw_put_gauge(output, "savings_growth_hourly_cost", "The cost of the nodes that pending pods need.",
                  savings->growth.per_hour);
    stw_put_gauge(output, "savings_warnings", "The answer's warnings.", (double)savings->warnings.count);
    for (size_t figure = 0; figure < STW_COUNT_OF(gauges); figure++) {
        stw_gauge gauge = {output, gauges[figure][0], gauges[figure][1], false};

        for (stw_lever lever = 0; lever < STW_LEVER_COUNT; lever++) {
            stw_saving_row sum = stw_sum_of_rows(savings, lever);

            stw_put_sample(&gauge, "lever", stw_lever_name(lever), figure_of_row(&sum, figure));
        }
    }
}

void stw_write_survival_metrics(stw_output *output, const stw_survival *survival)
{
    size_t failed = 0, most_workloads = 0;
    int64_t most_pods = 0;

    STW_EACH (scenario, survival->scenarios) {
        int64_t lost = 0;

        STW_EACH (workload, scenario->workloads)
            lost += workload->before - workload->after;
        failed += scenario->workloads.count > 0;
        most_workloads = STW_MAX(most_workloads, scenario->workloads.count);
        most_pods = STW_MAX(most_pods, lost);
    }
    stw_put_gauge(output, "survive_ok", "1 if every workload gets its pods back in every outage.", survival->ok);
    stw_put_gauge(output, "survive_outages", "The outages that were tried.", (double)survival->scenarios.count);
    stw_put_gauge(output, "survive_failed_outages", "Those in which pods are lost for good.", (double)failed);
    stw_put_gauge(output, "survive_degraded_workloads", "The most workloads that lose pods in one outage.",
                  (double)most_workloads);
    stw_put_gauge(output, "survive_lost_pods", "The most pods that are lost in one outage.", (double)most_pods);
    stw_put_gauge(output, "survive_warnings", "The answer's warnings.", (double)survival->warnings.count);
}
