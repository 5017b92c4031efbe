/* What the decoders of all kinds share: scratch memory, strings, labels and metadata. */
#pragma once

#include "io/syntax/fields.h"
#include "io/syntax/parser.h"
#include "kernel/base/list.h"
#include "kernel/state/state.h"

/* Lists that decoding searches once for each item of another are no longer than this. */
#define STW_LONGEST_SEARCHED_LIST 1024

/* Of a pod, init containers included. */
#define STW_MOST_CONTAINERS (INT64_C(2) * STW_LONGEST_SEARCHED_LIST)

#define STW_AUTOSCALER "cluster-autoscaler.kubernetes.io/"

/* Serves one thread. Set `interner`, `read_document` and both arenas; the rest may start as zeros. Release its parser
 * in the end. */
typedef struct {
    stw_interner *interner;
    stw_arena *arena;
    const char *manifests_namespace; /* see stw_reader */
    /* For YAML or JSON that an object holds as text. The value lives in the arena. */
    stw_value (*read_document)(stw_arena *arena, const void *bytes, size_t size, const char *name);
    stw_parser annotation_parser;
    char *scratch;
    size_t scratch_used, scratch_size;
    bool is_in_template;
} stw_decoder;

void stw_decoder_grow(stw_decoder *decoder, size_t bytes);

/* Memory that holds anything, and lasts until the next object. */
static inline void *stw_scratch(stw_decoder *decoder, size_t bytes)
{
    bytes = (bytes + 15) & ~(size_t)15;
    if (decoder->scratch_used + bytes >= decoder->scratch_size)
        stw_decoder_grow(decoder, bytes);
    decoder->scratch_used += bytes;
    return decoder->scratch + decoder->scratch_used - bytes;
}

#define STW_SCRATCH(decoder, type, count) ((type *)stw_scratch(decoder, (count) * sizeof(type)))

void *stw_scratch_grow(stw_decoder *decoder, const void *items, size_t *capacity, size_t size);

/* As STW_PUSH, for a list in scratch memory. */
#define STW_SCRATCH_PUSH(decoder, list, ...)                                                                     \
    ((list).count == (list).capacity                                                                             \
         ? (void)((list).items = stw_scratch_grow(decoder, (list).items, &(list).capacity, STW_ITEM_SIZE(list))) \
         : (void)0,                                                                                              \
     (void)((list).items[(list).count++] = (__VA_ARGS__)))

/* The parts that most objects have, each looked up once. */
typedef struct {
    stw_fields whole, metadata, spec, status;
    stw_kind kind; /* set only for a whole object, and not for a template within one */
    stw_str key;
    stw_str namespace_name; /* null for a kind that has none */
} stw_object;

/* Indexes the parts of an object whose `whole` is indexed, and makes its key and namespace null. */
void stw_open_parts(stw_object *object);
void stw_open_object(stw_object *object, stw_value whole);

/* Fails for a list that is longer than STW_LONGEST_SEARCHED_LIST. */
size_t stw_count_searched(stw_value list);

static inline stw_text stw_interned_text(stw_str string)
{
    return (stw_text){string, stw_size(string)};
}

static inline bool stw_same_text(stw_text one, stw_text other)
{
    return one.size == other.size && (!one.size || memcmp(one.bytes, other.bytes, one.size) == 0);
}

/* As stw_is_any_of, but case counts. */
bool stw_is_one_of(stw_text name, const char *const *names);

/* Takes what stands before the first separator, and that too. With no separator it takes all, and leaves the text
 * absent. */
stw_text stw_take_until(stw_text *text, char separator);

/* `first`, the separator, then `second`. */
stw_str stw_join(stw_decoder *decoder, stw_text first, char separator, stw_text second);

/* The string, or `fallback` (which may be null) where it is absent or empty. */
stw_str stw_string_or(stw_decoder *decoder, stw_value value, const char *fallback);

/* A field that must be a string, and not empty. */
stw_str stw_need_name(stw_decoder *decoder, stw_value map, const char *field);

/* The key of what has this name in the object's namespace. Null where the name is absent or empty. */
stw_str stw_key_beside(stw_decoder *decoder, const stw_object *object, stw_value name);

/* Fails if two items of a list of maps have the same string in this field. */
void stw_refuse_repeated(stw_value list, const char *field);

/* The value of a label, an annotation or the like, which people also write as a bare number or boolean. */
stw_str stw_label_text_of(stw_decoder *decoder, stw_value value);

/* For a field of two values: whether it has the one that is not its default. A misspelling is refused. */
bool stw_is_chosen(stw_value value, const char *chosen, const char *usual);

/* Whether an annotation is present and has this value. */
bool stw_annotation_is(stw_value annotation, const char *text);

/* A list of what stw_label_text_of takes. */
const stw_str *stw_decode_strings(stw_decoder *decoder, stw_value list);

typedef STW_LIST(stw_str) stw_name_list;

/* The names in order, each once. It reorders the list. */
const stw_str *stw_finish_names(stw_decoder *decoder, stw_name_list names);

typedef struct {
    stw_str key;
    stw_value value;
} stw_entry;

typedef struct {
    stw_entry *items;
    size_t count;
} stw_entries;

/* A map's entries that are not null, in scratch memory: by key, and each key once. */
stw_entries stw_collect_entries(stw_decoder *decoder, stw_value map);

/* Labels as a state keeps them, but in scratch memory. */
typedef struct {
    stw_label *items;
    size_t count;
} stw_label_set;

stw_label_set stw_collect_labels(stw_decoder *decoder, stw_value map);
const stw_label *stw_decode_labels(stw_decoder *decoder, stw_value map);

/* Null with no controller. */
const stw_owner *stw_decode_controller(stw_decoder *decoder, const stw_object *object);

/* The part of an apiVersion before the slash: empty for the core group. */
stw_text stw_api_group_of(stw_text api_version);

/* 0 when absent. */
static inline int32_t stw_int32_of(stw_value value)
{
    return (int32_t)stw_integer_of(value, 0, INT32_MIN, INT32_MAX);
}

static inline int32_t stw_count_of(stw_value value, int32_t when_absent)
{
    return (int32_t)stw_integer_of(value, when_absent, 0, INT32_MAX);
}

static inline uint64_t stw_flag_if(bool condition, uint64_t flag)
{
    return condition ? flag : 0;
}

static inline stw_time stw_later(stw_time one, stw_time other)
{
    return STW_MAX(one, other);
}

static inline bool stw_condition_is(stw_value condition, const char *status)
{
    return stw_equals(stw_get(condition, "status"), status);
}

bool stw_has_true_condition(stw_value conditions, stw_text type);

static inline bool stw_is_being_deleted(const stw_object *object)
{
    return stw_time_of(stw_field(&object->metadata, "deletionTimestamp")) != STW_NO_TIME;
}
