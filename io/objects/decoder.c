#include "io/objects/decoder.h"

#include <stdio.h>

void stw_decoder_grow(stw_decoder *decoder, size_t bytes)
{
    /* The old block is still in use. Doubling keeps all the old ones smaller than the new. */
    size_t size = 2 * (decoder->scratch_size + bytes) + (8 << 10);

    decoder->scratch = stw_allocate(decoder->arena, size, 1);
    decoder->scratch_size = size;
    decoder->scratch_used = 0;
}

void *stw_scratch_grow(stw_decoder *decoder, const void *items, size_t *capacity, size_t size)
{
    size_t old_bytes = *capacity * size;

    *capacity = 2 * *capacity + 4;

    void *larger = stw_scratch(decoder, *capacity * size);

    return old_bytes ? memcpy(larger, items, old_bytes) : larger;
}

void stw_open_parts(stw_object *object)
{
    stw_index_fields(&object->metadata, stw_field(&object->whole, "metadata"));
    stw_index_fields(&object->spec, stw_field(&object->whole, "spec"));
    stw_index_fields(&object->status, stw_field(&object->whole, "status"));
    object->key = object->namespace_name = NULL;
}

void stw_open_object(stw_object *object, stw_value whole)
{
    stw_index_fields(&object->whole, whole);
    stw_open_parts(object);
}

size_t stw_count_searched(stw_value list)
{
    size_t count = stw_count_items(list);

    if (count > STW_LONGEST_SEARCHED_LIST)
        stw_reject(list, "%zu items are over the limit of %d", count, STW_LONGEST_SEARCHED_LIST);
    return count;
}

bool stw_is_one_of(stw_text name, const char *const *names)
{
    while (*names && !stw_text_is(name, *names))
        names++;
    return *names != NULL;
}

stw_text stw_take_until(stw_text *text, char separator)
{
    const char *found = text->size ? memchr(text->bytes, separator, text->size) : NULL;
    stw_text taken = {text->bytes, found ? (size_t)(found - text->bytes) : text->size};

    *text = found ? stw_text_from(*text, taken.size + 1) : (stw_text){0};
    return taken;
}

stw_str stw_join(stw_decoder *decoder, stw_text first, char separator, stw_text second)
{
    size_t size = first.size + 1 + second.size;
    char *joined = STW_SCRATCH(decoder, char, size);

    if (first.size)
        memcpy(joined, first.bytes, first.size);
    joined[first.size] = separator;
    if (second.size)
        memcpy(joined + first.size + 1, second.bytes, second.size);
    return stw_intern(decoder->interner, joined, size);
}

stw_str stw_string_or(stw_decoder *decoder, stw_value value, const char *fallback)
{
    if (stw_text_of(value).size)
        return stw_string_of(decoder->interner, value);
    return fallback ? stw_intern_text(decoder->interner, fallback) : NULL;
}

stw_str stw_need_name(stw_decoder *decoder, stw_value map, const char *field)
{
    stw_value name = stw_need(map, field);

    if (!stw_text_of(name).size)
        stw_reject(name, "it is empty");
    return stw_string_of(decoder->interner, name);
}

stw_str stw_key_beside(stw_decoder *decoder, const stw_object *object, stw_value name)
{
    stw_text text = stw_clean_text_of(name);

    return text.size ? stw_join(decoder, stw_interned_text(object->namespace_name), '/', text) : NULL;
}

void stw_refuse_repeated(stw_value list, const char *field)
{
    if (stw_count_searched(list) < 2)
        return;
    STW_EACH_ITEM (item, list) {
        stw_value name = stw_need(item, field);

        STW_EACH_ITEM (earlier, list)
            if (earlier.at < item.at && stw_same_text(stw_text_of(stw_get(earlier, field)), stw_text_of(name)))
                stw_reject(name, "an earlier item has the same %s", field);
    }
}

stw_str stw_label_text_of(stw_decoder *decoder, stw_value value)
{
    stw_spelling room;

    if (!stw_present(value) || stw_is_string(value))
        return stw_string_of(decoder->interner, value);

    stw_text text = stw_scalar_of(value, &room);

    return stw_intern(decoder->interner, text.bytes, text.size);
}

bool stw_is_chosen(stw_value value, const char *chosen, const char *usual)
{
    char wanted[64];

    if (stw_equals(value, chosen))
        return true;
    if (!stw_text_of(value).size || stw_equals(value, usual))
        return false;
    snprintf(wanted, sizeof wanted, "%s or %s", usual, chosen);
    stw_reject_type(value, wanted);
}

bool stw_annotation_is(stw_value annotation, const char *text)
{
    stw_spelling room;

    return stw_present(annotation) && stw_text_is(stw_scalar_of(annotation, &room), text);
}

const stw_str *stw_decode_strings(stw_decoder *decoder, stw_value list)
{
    stw_str *strings = STW_SCRATCH(decoder, stw_str, stw_count_items(list));
    size_t count = 0;

    STW_EACH_ITEM (item, list)
        strings[count++] =
            stw_present(item) ? stw_label_text_of(decoder, item) : stw_intern_text(decoder->interner, "");
    return STW_INTERN_LIST(decoder->interner, strings, count);
}

const stw_str *stw_finish_names(stw_decoder *decoder, stw_name_list names)
{
    size_t count = 0;

    STW_SORT(names, stw_by_name);
    STW_EACH (name, names)
        if (!count || *name != names.items[count - 1])
            names.items[count++] = *name;
    return STW_INTERN_LIST(decoder->interner, names.items, count);
}

static int by_key_then_place(const void *one_entry, const void *other_entry)
{
    const stw_entry *one = one_entry, *other = other_entry;

    return one->key == other->key ? STW_ORDER(one->value.at, other->value.at) : stw_compare_text(one->key, other->key);
}

stw_entries stw_collect_entries(stw_decoder *decoder, stw_value map)
{
    stw_entry *written = STW_SCRATCH(decoder, stw_entry, stw_count_keys(map));
    stw_entries entries = {written, 0};
    size_t count = 0;

    STW_EACH_KEY (key, map)
        if (stw_present(key))
            written[count++] = (stw_entry){stw_string_of(decoder->interner, key), stw_value_at(key)};
    stw_sort(written, count, sizeof *written, by_key_then_place);
    for (const stw_entry *each = written; each < written + count; each++) {
        bool is_written_again = each + 1 < written + count && each[1].key == each->key;

        if (!is_written_again && stw_present(each->value))
            entries.items[entries.count++] = *each;
    }
    return entries;
}

stw_label_set stw_collect_labels(stw_decoder *decoder, stw_value map)
{
    stw_entries entries = stw_collect_entries(decoder, map);
    stw_label_set labels = {STW_SCRATCH(decoder, stw_label, entries.count), 0};

    STW_EACH (entry, entries)
        labels.items[labels.count++] = (stw_label){entry->key, stw_label_text_of(decoder, entry->value)};
    return labels;
}

const stw_label *stw_decode_labels(stw_decoder *decoder, stw_value map)
{
    stw_label_set labels = stw_collect_labels(decoder, map);

    return STW_INTERN_LIST(decoder->interner, labels.items, labels.count);
}

stw_text stw_api_group_of(stw_text api_version)
{
    const char *slash = api_version.size ? memchr(api_version.bytes, '/', api_version.size) : NULL;

    return slash ? (stw_text){api_version.bytes, (size_t)(slash - api_version.bytes)} : stw_literal("");
}

const stw_owner *stw_decode_controller(stw_decoder *decoder, const stw_object *object)
{
    STW_EACH_ITEM (item, stw_field(&object->metadata, "ownerReferences")) {
        stw_fields reference;

        stw_index_fields(&reference, item);
        if (!stw_boolean_of(stw_field(&reference, "controller")))
            continue;

        stw_text group = stw_api_group_of(stw_clean_text_of(stw_field(&reference, "apiVersion")));
        stw_owner owner = {.api_group = stw_intern(decoder->interner, group.bytes, group.size)};

        owner.kind = stw_string_or(decoder, stw_field(&reference, "kind"), "");
        owner.name = stw_string_or(decoder, stw_field(&reference, "name"), "");
        owner.uid = stw_string_or(decoder, stw_field(&reference, "uid"), "");
        return stw_intern(decoder->interner, &owner, sizeof owner);
    }
    return NULL;
}

bool stw_has_true_condition(stw_value conditions, stw_text type)
{
    stw_count_searched(conditions);
    STW_EACH_ITEM (condition, conditions)
        if (stw_same_text(stw_text_of(stw_get(condition, "type")), type))
            return stw_condition_is(condition, "True");
    return false;
}
