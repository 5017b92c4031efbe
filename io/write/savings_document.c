#include "io/write/savings_document.h"

#include "io/write/groups_yaml.h"
#include "io/write/scheduling_fields.h"

/* Three fields. */
static void emit_size(stw_emitter *emitter, const stw_saving *saving)
{
    stw_emit_integer(stw_key(emitter, "nodes"), saving->nodes);
    stw_emit_number(stw_key(emitter, "cpu"), saving->cores);
    stw_emit_number(stw_key(emitter, "memoryGiB"), saving->gib);
}

/* Six fields. */
static void emit_figures(stw_emitter *emitter, const stw_saving_row *row)
{
    emit_size(emitter, &row->saving);
    stw_emit_number(stw_key(emitter, "savingPerHour"), row->saving.per_hour);
    stw_emit_integer(stw_key(emitter, "moves"), row->saving.moves);
    stw_emit_integer(stw_key(emitter, "restarts"), row->saving.moves + row->resized);
}

static const char *yaml_of(stw_arena *scratch, const stw_group_list *groups)
{
    stw_collection yaml = {.arena = scratch};
    stw_output *output = stw_output_create(scratch, stw_collect, &yaml);

    stw_write_groups(output, groups);
    stw_output_flush(output);
    return yaml.bytes.items;
}

static void emit_row(stw_emitter *emitter, stw_arena *scratch, const stw_saving_row *row)
{
    stw_open_map(emitter, 12);
    stw_emit_text(stw_key(emitter, "lever"), stw_lever_name(row->lever));
    stw_emit_text(stw_key(emitter, "subject"), row->subject);
    stw_emit_text(stw_key(emitter, "change"), row->change);
    emit_figures(emitter, row);
    stw_emit_texts(stw_key(emitter, "flags"), row->flags.items, row->flags.count);
    stw_emit_text(stw_key(emitter, "nodeGroups"),
                  row->new_groups.groups.count ? yaml_of(scratch, &row->new_groups) : NULL);
    stw_emit_rehearsal(stw_key(emitter, "rehearsal"), &row->rehearsal);
    stw_close_map(emitter);
}

static void emit_growth(stw_emitter *emitter, const stw_savings *savings)
{
    stw_open_map(emitter, 6);
    stw_emit_count(stw_key(emitter, "pendingPods"), savings->pending_pods);
    stw_emit_count(stw_key(emitter, "unschedulablePods"), savings->stuck_pods);
    emit_size(emitter, &savings->growth);
    stw_emit_number(stw_key(emitter, "costPerHour"), savings->growth.per_hour);
    stw_close_map(emitter);
}

void stw_write_savings(stw_document *document, const stw_savings *savings)
{
    stw_emitter *emitter = stw_open_document(document, "Savings", 8);
    stw_saving_row total = stw_sum_of_rows(savings, STW_LEVER_COUNT);

    stw_emit_time(stw_key(emitter, "now"), savings->now);
    stw_emit_text(stw_key(emitter, "placement"), savings->by_scheduler ? "scheduler" : "exact");
    stw_emit_count(stw_key(emitter, "nodes"), savings->nodes);
    stw_emit_number(stw_key(emitter, "costPerHour"), savings->cost);
    emit_growth(stw_key(emitter, "growth"), savings);
    stw_open_array(stw_key(emitter, "levers"), savings->rows.count);
    STW_EACH (row, savings->rows)
        emit_row(emitter, document->scratch, row);
    stw_close_array(emitter);
    stw_open_map(stw_key(emitter, "total"), 6);
    emit_figures(emitter, &total);
    stw_close_map(emitter);
    stw_emit_texts(stw_key(emitter, "notes"), savings->notes.items, savings->notes.count);
    stw_close_document(document, &savings->warnings);
}
