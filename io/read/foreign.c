#include "io/read/foreign.h"

#include <stdio.h>
#include <strings.h>
#include <unistd.h>

#include "io/read/document.h"
#include "io/read/sniff.h"
#include "io/syntax/protobuf_scan.h"
#include "kernel/state/state.h"

enum {
    LARGEST_FOREIGN_FILE = 256 << 20
};

typedef struct {
    stw_arena arena;
    int descriptor;
    stw_text text;
    bool is_collection, has_objects; /* once it has been parsed */
} inquiry;

/* Case and dashes don't count: "pod-disruption-budgets" ends with "PodDisruptionBudgets". */
static bool ends_with(stw_text name, const char *ending)
{
    for (size_t left = strlen(ending); left; name.size--) {
        if (!name.size)
            return false;
        if (name.bytes[name.size - 1] != '-' && strncasecmp(name.bytes + name.size - 1, ending + --left, 1) != 0)
            return false;
    }
    return true;
}

static bool ends_with_a_kind(stw_text name)
{
    char plural[64];

    for (stw_kind kind = 0; kind < STW_KIND_COUNT; kind++) {
        const char *singular = stw_kind_name(kind);

        snprintf(plural, sizeof plural, "%s%s", singular, singular[strlen(singular) - 1] == 's' ? "es" : "s");
        if (kind != STW_CONFIG_MAPS && ends_with(name, plural)) /* bundles keep any text under that name */
            return true;
    }
    return ends_with(name, "pvs") || ends_with(name, "pvcs") || ends_with(name, "pdbs");
}

bool stw_is_named_for_a_kind(stw_text stem)
{
    stw_text folder = stem;

    while (folder.size && folder.bytes[--folder.size] != '/')
        continue;
    return ends_with_a_kind(stem) || ends_with_a_kind(folder);
}

static bool has(stw_value value, const char *name)
{
    return stw_present(stw_get_if_map(value, name));
}

/* Old bundles left out the kinds. To pass over their pods would be to plan an empty cluster. */
static bool is_ours_but_for_its_kind(stw_value value)
{
    static const char *const of_spec[] = {"containers",  "template", "jobTemplate", "selector", "scaleTargetRef",
                                          "accessModes", "drivers",  "limits",      "hard"};
    stw_value metadata = stw_get_if_map(value, "metadata");

    if (has(stw_get_if_map(metadata, "labels"), "troubleshoot-role")) /* a collector's own pod, which is gone by now */
        return false;
    for (size_t index = 0; index < STW_COUNT_OF(of_spec); index++)
        if (stw_present(metadata) && has(stw_get_if_map(value, "spec"), of_spec[index]))
            return true;
    return stw_present(metadata) && (has(stw_get_if_map(value, "status"), "allocatable") || has(value, "provisioner"));
}

/* An object, or a list or a watch event that has one. Any two of an object's three marks will do. */
static bool holds_an_object(stw_value value)
{
    if (stw_tag_of(value) == STW_TAG_LIST) {
        STW_EACH_ITEM (item, value)
            if (holds_an_object(item))
                return true;
    }
    if (stw_tag_of(value) != STW_TAG_MAP)
        return false;

    bool has_body = has(value, "metadata") || has(value, "spec") || has(value, "items");

    return has(value, "apiVersion") + has(value, "kind") + has_body >= 2 || is_ours_but_for_its_kind(value) ||
           holds_an_object(stw_get_if_map(value, "items")) || holds_an_object(stw_get_if_map(value, "object"));
}

/* The same for a text that does not parse: any one key of an object will do. */
static bool has_key_of_an_object(stw_text text)
{
    static const char *const keys[] = {"apiVersion", "kind", "metadata"};

    for (; text.size; text = stw_text_from(text, 1)) {
        for (size_t index = 0; index < STW_COUNT_OF(keys); index++) {
            if (!stw_text_starts(text, keys[index]))
                continue;

            stw_text rest = stw_text_from(text, strlen(keys[index]));

            if (stw_text_starts(rest, ":") || stw_text_starts(rest, "\""))
                return true;
        }
    }
    return false;
}

/* Fails for what may hide objects or stand in their place: other formats, damaged gzip, kubectl's errors. */
static void load_text(void *context)
{
    inquiry *file = context;
    stw_source source = {.arena = &file->arena, .name = "", .descriptor = file->descriptor};
    stw_window window = {.source = &source};

    stw_window_fill_all(&window, LARGEST_FOREIGN_FILE);
    file->text = window.text;

    stw_finding finding = stw_sniff(&(stw_sniffer){0}, &window);

    if (finding == STW_FOUND_MSGPACK || finding == STW_FOUND_PACKED || memchr(file->text.bytes, 0, file->text.size))
        stw_fail("it is binary");
}

static void parse_text(void *context)
{
    inquiry *file = context;
    stw_value document = stw_read_document_bytes(&file->arena, file->text.bytes, file->text.size, "");

    file->has_objects = holds_an_object(document);
    file->is_collection = stw_tag_of(document) == STW_TAG_MAP || stw_tag_of(document) == STW_TAG_LIST;
}

bool stw_is_foreign(int descriptor, stw_text stem)
{
    inquiry file = {.descriptor = descriptor};
    stw_failure failure;
    bool is_foreign = false;

    if (lseek(descriptor, 0, SEEK_SET) == 0 && stw_try(&failure, load_text, &file)) {
        if (stw_try(&failure, parse_text, &file) && file.is_collection)
            is_foreign = !file.has_objects;
        else
            is_foreign = !has_key_of_an_object(file.text) && !stw_is_named_for_a_kind(stem);
    }
    stw_arena_release(&file.arena);
    return is_foreign;
}

static void load_signature(void *context)
{
    inquiry *file = context;
    stw_source source = {.arena = &file->arena, .name = "", .descriptor = file->descriptor};
    stw_window window = {.source = &source};

    stw_window_fill(&window, &(stw_bytes){0}, STW_PROTOBUF_SIGNATURE);
    file->text = window.text;
}

bool stw_is_other_protobuf(int descriptor, const char *path, stw_text stem)
{
    inquiry file = {.descriptor = descriptor};
    stw_failure failure;
    bool is_other = stw_text_starts(stw_literal(path + stem.size), ".pb") && !stw_is_named_for_a_kind(stem) &&
                    lseek(descriptor, 0, SEEK_SET) == 0 && stw_try(&failure, load_signature, &file) &&
                    !stw_starts_envelope(file.text) && !stw_starts_frame(file.text);

    stw_arena_release(&file.arena);
    return is_other;
}
