#include "io/read/unwrap.h"

#include "io/objects/applying.h"
#include "io/objects/kinds.h"
#include "io/read/document.h"
#include "io/read/listings/listings.h"

typedef struct {
    stw_unwrapper *unwrapper;
    const stw_piece *piece, *end;
    stw_state_changes *into;
    const stw_state_change *decoding; /* while an object is */
    stw_item_kind item_kind;          /* of a head */
} job;

static void unwrap(job *work, stw_value value, stw_item_kind unnamed, stw_action action);

stw_unwrapper stw_make_unwrapper(stw_arena *arena, const char *name)
{
    return (stw_unwrapper){
        .name = name,
        .parser.arena = arena,
        .decoder = {.arena = arena, .read_document = stw_read_document_bytes, .annotation_parser.arena = arena}};
}

void stw_unwrapper_serve(stw_unwrapper *unwrapper, const stw_reader *reader)
{
    unwrapper->decoder.interner = reader->state->interner;
    unwrapper->decoder.manifests_namespace = reader->manifests_namespace;
    unwrapper->tells = reader->tidings != NULL;
}

void stw_unwrapper_release(stw_unwrapper *unwrapper)
{
    stw_parser_release(&unwrapper->parser);
    stw_parser_release(&unwrapper->decoder.annotation_parser);
}

/* The place for the next change. It joins the list only when the caller, having filled it in, calls `keep`. */
static stw_state_change *prepare(job *work, stw_action action, stw_item_kind kind)
{
    STW_RESERVE(work->into->arena, work->into->changes, 1);

    stw_state_change *change = &work->into->changes.items[work->into->changes.count];

    change->action = action;
    change->kind = kind;
    change->row.key = NULL;
    return change;
}

static void keep(job *work)
{
    work->into->changes.count++;
}

static void decode(job *work, stw_object *object, stw_kind kind, stw_action action)
{
    if (work->piece->span.syntax == STW_PROTOBUF_SYNTAX && !stw_present(stw_field(&object->whole, "metadata")))
        stw_reject(object->whole.map, "this version of %s is not read from protobuf; ask for application/json",
                   stw_kind_name(kind));
    if (kind == STW_CONFIG_MAPS && !stw_is_autoscalers_config_map(object->whole.map))
        return;
    if (work->unwrapper->decoder.manifests_namespace && stw_helm_hook_of(object->whole.map) == STW_IDLE_HOOK)
        return;

    stw_state_change *change = prepare(work, action, kind);
    stw_tape *tape = object->whole.map.tape;

    work->decoding = change;
    tape->path_start = object->whole.map.at;
    if (action == STW_DELETE)
        change->row.key = stw_decode_key(&work->unwrapper->decoder, kind, object);
    else
        stw_decode_row(&work->unwrapper->decoder, kind, object, &change->row);
    tape->path_start = 0;
    work->decoding = NULL;
    keep(work);
}

static void keep_machine(void *work, const stw_machine *machine)
{
    prepare(work, STW_KEEP_MACHINE, STW_ITEMS_UNUSED)->machine = *machine;
    keep(work);
}

/* Of a list, or of the object of an event. */
static void tell_version(job *work, stw_value holder, bool is_list)
{
    if (!work->unwrapper->tells)
        return;

    stw_decoder *decoder = &work->unwrapper->decoder;
    stw_value metadata = stw_get(holder, "metadata");
    stw_tidings tidings = {.version = stw_string_or(decoder, stw_get(metadata, "resourceVersion"), NULL),
                           .next_page = stw_string_or(decoder, stw_get(metadata, "continue"), NULL),
                           .ends_list = is_list};

    prepare(work, STW_TELL, STW_ITEMS_UNUSED)->tidings = tidings;
    keep(work);
}

static void hold(job *work)
{
    stw_span span = work->piece->span;
    char *copy = stw_allocate(&work->into->held_bytes, span.text.size + STW_PADDING, 1);

    span.text.bytes = memcpy(copy, span.text.bytes, span.text.size);
    prepare(work, STW_HOLD, STW_ITEMS_NOT_YET_TOLD)->held = span;
    keep(work);
}

static void unwrap_items(job *work, stw_value items, stw_item_kind kind, stw_action action)
{
    STW_EACH_ITEM (item, items)
        unwrap(work, item, kind, action);
}

static void unwrap_list(job *work, stw_value list, stw_action action)
{
    stw_item_kind kind = stw_kind_of_items(list, STW_ITEMS_NAME_THEIR_KIND);
    stw_value items = stw_get(list, "items");

    if (!stw_present(stw_get(list, "kind")) && stw_present(stw_get(list, "apiVersion")))
        stw_reject(list, "the list has no \"kind\", which kubectl writes after the items: is the input cut short?");
    if (kind != STW_ITEMS_UNUSED || stw_tag_of(items) == STW_TAG_LIST)
        unwrap_items(work, items, kind, action);
    if (kind != STW_ITEMS_UNUSED) {
        bool continues = stw_text_of(stw_get(stw_get(list, "metadata"), "continue")).size > 0;

        prepare(work, continues ? STW_CONTINUED_PAGE : STW_LAST_PAGE, STW_MIN(kind, STW_KIND_COUNT));
        keep(work);
    }
    tell_version(work, list, true);
}

stw_excerpt stw_message_of_status(stw_value status)
{
    stw_text message = stw_text_of(stw_get(status, "message")), reason = stw_text_of(stw_get(status, "reason"));

    return stw_excerpt_of(message.size ? message : reason, 240);
}

static void unwrap_error(job *work, stw_value where, const char *what, stw_value status)
{
    stw_excerpt message = stw_message_of_status(status);

    if (!work->unwrapper->tells)
        stw_reject(where, "%s: %s", what, message.text);

    stw_tidings tidings = {.error = stw_intern_text(work->unwrapper->decoder.interner, message.text),
                           .code = stw_int32_of(stw_get(status, "code"))};

    prepare(work, STW_TELL, STW_ITEMS_UNUSED)->tidings = tidings;
    keep(work);
}

static void unwrap_event(job *work, stw_value event)
{
    stw_value type = stw_need(event, "type");

    if (stw_equals(type, "ADDED") || stw_equals(type, "MODIFIED"))
        unwrap(work, stw_need(event, "object"), STW_ITEMS_NAME_THEIR_KIND, STW_PUT);
    else if (stw_equals(type, "DELETED"))
        unwrap(work, stw_need(event, "object"), STW_ITEMS_NAME_THEIR_KIND, STW_DELETE);
    else if (stw_equals(type, "ERROR"))
        unwrap_error(work, event, "the watch ended with an ERROR event", stw_get(event, "object"));
    else if (!stw_equals(type, "BOOKMARK"))
        stw_reject_type(type, "ADDED, MODIFIED, DELETED, BOOKMARK or ERROR");
    if (!stw_equals(type, "ERROR"))
        tell_version(work, stw_get(event, "object"), false);
}

/* To pass over a misspelt kind would keep what has vanished. */
static void unwrap_relist(job *work, stw_value relist)
{
    stw_value of = stw_need(relist, "of"), name = stw_need(of, "kind");
    stw_text api_version = stw_text_of(stw_get(of, "apiVersion"));
    stw_kind kind = stw_kind_in_api(api_version, stw_text_of(name));

    if (stw_is_ambiguous(api_version, stw_text_of(name)))
        stw_reject_ambiguous(of);
    if (kind == STW_KIND_COUNT)
        stw_reject_type(name, "a kind that is read, such as Pod");
    prepare(work, STW_RELIST, kind);
    keep(work);
}

static void unwrap_other_kind(job *work, stw_value object, stw_value kind, stw_value api_version)
{
    stw_text name = stw_text_of(kind), group = stw_api_group_of(stw_text_of(api_version));

    if (stw_text_is(name, "Sync") && (!group.size || stw_text_is(group, "stowage"))) {
        stw_check_our_version(api_version);
        prepare(work, STW_SYNC, STW_ITEMS_UNUSED)->now = stw_time_of(stw_get(object, "now"));
        keep(work);
    } else if (stw_text_is(name, "Relist") && (!group.size || stw_text_is(group, "stowage"))) {
        stw_check_our_version(api_version);
        unwrap_relist(work, object);
    } else if (stw_text_is(name, "WatchEvent")) {
        unwrap_event(work, object);
    } else if (stw_text_is(name, "Status") && !group.size && !stw_equals(stw_get(object, "status"), "Success")) {
        unwrap_error(work, object, "the API server answered with an error", object);
    } else if (stw_text_is(name, "Table") && stw_text_is(group, "meta.k8s.io")) {
        stw_reject(object, "this is the API server's table, not its objects; ask for application/json");
    } else {
        stw_refuse_misspelt_kind(kind, stw_text_of(api_version));
    }
}

static bool is_custom_workload(const job *work, const stw_object *object)
{
    const stw_fields *whole = &object->whole;

    return work->unwrapper->decoder.manifests_namespace && !stw_present(stw_field(whole, "items")) &&
           stw_present(stw_field(whole, "metadata")) &&
           stw_may_make_pods(stw_text_of(stw_field(whole, "apiVersion")), stw_text_of(stw_field(whole, "kind")));
}

static void unwrap_named(job *work, stw_object *object, stw_value name, stw_action action)
{
    stw_value whole = object->whole.map, api_version = stw_field(&object->whole, "apiVersion");
    stw_kind kind = stw_kind_in_api(stw_text_of(api_version), stw_text_of(name));

    /* As kubectl has it, whatever has items is a list. */
    if (stw_present(stw_field(&object->whole, "items")) ||
        (kind == STW_KIND_COUNT && stw_kind_of_items(whole, STW_ITEMS_UNUSED) != STW_ITEMS_UNUSED))
        unwrap_list(work, whole, action);
    if (kind == STW_NODE_GROUPS || kind == STW_INSTANCE_TYPES)
        stw_check_our_version(api_version);
    if (kind == STW_KIND_COUNT && is_custom_workload(work, object))
        kind = STW_CUSTOM_WORKLOADS;
    if (kind < STW_KIND_COUNT)
        decode(work, object, kind, action);
    else
        unwrap_other_kind(work, whole, name, api_version);
}

static void unwrap_unnamed(job *work, stw_value value, stw_action action)
{
    if (stw_tag_of(value) != STW_TAG_MAP)
        stw_reject_type(value, "a Kubernetes object");
    if (stw_present(stw_get(value, "type")) && stw_present(stw_get(value, "object")))
        unwrap_event(work, value);
    else if (stw_present(stw_get(value, "items")))
        unwrap_list(work, value, action);
    else
        stw_reject(value, "the object has no \"kind\"");
}

/* Only its list can tell which PodGroup this is. */
static void unwrap_ambiguous(job *work, stw_object *object, stw_item_kind listed, stw_action action)
{
    if (listed == STW_ITEMS_NOT_YET_TOLD)
        hold(work);
    else if (listed >= STW_VOLCANO_GROUPS && listed <= STW_KUBERNETES_GROUPS)
        decode(work, object, (stw_kind)listed, action);
    else if (listed != STW_ITEMS_UNUSED)
        stw_reject_ambiguous(object->whole.map);
}

static void unwrap(job *work, stw_value value, stw_item_kind unnamed, stw_action action)
{
    bool is_map = stw_tag_of(value) == STW_TAG_MAP;
    stw_object object;

    stw_index_fields(&object.whole, is_map ? value : stw_absent(value.tape));

    stw_value kind = stw_field(&object.whole, "kind");

    if (unnamed == STW_ITEMS_NAME_THEIR_KIND &&
        stw_decode_listing(&work->unwrapper->decoder, value, kind, keep_machine, work))
        return;
    if (stw_text_of(kind).size &&
        stw_is_ambiguous(stw_text_of(stw_field(&object.whole, "apiVersion")), stw_text_of(kind)))
        unwrap_ambiguous(work, &object, unnamed, action);
    else if (stw_text_of(kind).size)
        unwrap_named(work, &object, kind, action);
    else if (unnamed == STW_ITEMS_NOT_YET_TOLD)
        hold(work);
    else if (unnamed < STW_KIND_COUNT && is_map)
        decode(work, &object, (stw_kind)unnamed, action);
    else if (unnamed != STW_ITEMS_UNUSED)
        unwrap_unnamed(work, value, action);
}

static void unwrap_pieces(void *context)
{
    for (job *work = context; work->piece < work->end; work->piece++) {
        stw_value value = stw_parse(&work->unwrapper->parser, work->piece->span);

        if (stw_tag_of(value) == STW_TAG_LIST && !work->piece->is_item) {
            unwrap_items(work, value, STW_ITEMS_NAME_THEIR_KIND, STW_PUT);
            continue;
        }
        if (work->piece->ends_list) {
            prepare(work, STW_END_LIST, stw_kind_of_items(value, STW_ITEMS_NAME_THEIR_KIND));
            keep(work);
        }
        unwrap(work, value, work->piece->item_kind, STW_PUT);
    }
}

static void read_head(void *context)
{
    job *work = context;

    work->item_kind = stw_kind_of_items(stw_parse(&work->unwrapper->parser, work->piece->span), STW_ITEMS_NOT_YET_TOLD);
}

/* Puts the place and the object before a failure's message. */
static void run(job *work, void (*step)(void *))
{
    stw_failure failure;

    if (stw_try(&failure, step, work))
        return;
    if (failure.out_of_memory)
        stw_fail_again(&failure);

    const char *name = work->unwrapper->name;
    stw_span span = work->piece->span;
    size_t position = stw_failure_position(&work->unwrapper->parser, span);

    if (!work->decoding)
        stw_fail_at(name, span.syntax, position, "%s", failure.message);

    stw_str key = work->decoding->row.key;

    stw_fail_at(name, span.syntax, position, "%s%s%s: %s", stw_distinct_kind_name((stw_kind)work->decoding->kind),
                key ? " " : "", stw_excerpt_of(stw_interned_text(key), 240).text, failure.message);
}

void stw_unwrap(stw_unwrapper *unwrapper, const stw_piece *pieces, size_t count, stw_state_changes *into)
{
    if (count)
        run(&(job){.unwrapper = unwrapper, .piece = pieces, .end = pieces + count, .into = into}, unwrap_pieces);
}

stw_item_kind stw_item_kind_of(stw_unwrapper *unwrapper, stw_span head)
{
    job work = {.unwrapper = unwrapper, .piece = &(stw_piece){.span = head}};

    run(&work, read_head);
    return work.item_kind;
}
