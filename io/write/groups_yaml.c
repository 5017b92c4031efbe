#include "io/write/groups_yaml.h"

#include <inttypes.h>
#include <strings.h>

#include "io/bytes/utf8.h"
#include "io/write/emitter.h"
#include "io/write/text/printable.h"
#include "io/write/text/wording.h"
#include "kernel/state/value_text.h"

#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"

/* Whether every YAML reader takes the text, with no quotes, as this string. */
static bool is_plain(const char *text)
{
    static const char *const keywords[] = {"y", "n", "yes", "no", "on", "off", "true", "false", "null"};

    for (size_t index = 0; index < STW_COUNT_OF(keywords); index++)
        if (strcasecmp(text, keywords[index]) == 0)
            return false;
    return strspn(text, LETTERS) > 0 && !text[strspn(text, LETTERS "0123456789-._/")];
}

static uint32_t code_point(const char *character, size_t length)
{
    uint32_t code = (unsigned char)character[0] & (0x7fU >> length);

    for (size_t index = 1; index < length; index++)
        code = code << 6 | ((unsigned char)character[index] & 0x3fU);
    return code;
}

/* In printable ASCII, since the output often goes to a terminal. */
static void put_scalar(stw_output *output, const char *text)
{
    if (is_plain(text)) {
        stw_put_text(output, text);
        return;
    }
    stw_put_char(output, '"');
    for (size_t left = strlen(text), length; left; text += length, left -= length) {
        unsigned char first = (unsigned char)*text;

        length = STW_MAX(stw_utf8_length(text, left), 1U);
        if (length > 1)
            stw_print(output, "\\U%08" PRIx32, code_point(text, length));
        else if (first < ' ' || first >= 0x7f)
            stw_print(output, "\\x%02x", first);
        else
            stw_print(output, first == '"' || first == '\\' ? "\\%c" : "%c", first);
    }
    stw_put_char(output, '"');
}

static void put_field(stw_output *output, const char *indent, const char *key, const char *value)
{
    stw_put_text(output, indent);
    put_scalar(output, key);
    stw_put_text(output, ": ");
    put_scalar(output, value ? value : "");
    stw_put_char(output, '\n');
}

static void put_labels(stw_output *output, const char *head, const char *indent, const stw_label *labels)
{
    stw_print(output, "%s%s\n", head, labels ? "" : " {}");
    STW_EACH_OF (label, labels)
        put_field(output, indent, label->key, label->value);
}

static void put_amounts(stw_output *output, const char *key, const stw_amount *amounts)
{
    stw_print(output, "      %s:%s\n", key, amounts ? "" : " {}");
    STW_EACH_OF (each, amounts)
        put_field(output, "        ", each->resource, stw_exact_amount(output->arena, each->resource, each->amount));
}

static void put_template(stw_output *output, const stw_node *node)
{
    put_labels(output, "  template:\n    metadata:\n      labels:", "        ", node->labels);
    stw_put_text(output, "    spec:\n");
    if (node->flags & STW_NODE_CORDONED)
        stw_put_text(output, "      unschedulable: true\n");
    stw_print(output, "      taints:%s\n", node->taints ? "" : " []");
    STW_EACH_OF (taint, node->taints) {
        put_field(output, "        - ", "key", taint->key);
        if (taint->value)
            put_field(output, "          ", "value", taint->value);
        put_field(output, "          ", "effect", stw_effect_name((stw_effect)taint->effect));
    }
    stw_put_text(output, "    status:\n");
    put_amounts(output, "allocatable", node->allocatable);
    put_amounts(output, "capacity", node->capacity);
    if (node->features)
        stw_put_text(output, "      declaredFeatures:\n");
    if (node->features & STW_RESTART_ALL_CONTAINERS)
        stw_put_text(output, "        - RestartAllContainersOnContainerExits\n");
    if (node->features & STW_HOST_NETWORK_USER_NAMESPACES)
        stw_put_text(output, "        - UserNamespacesHostNetworkSupport\n");
}

static void put_spec(stw_output *output, const stw_node_group *group)
{
    stw_print(output, "spec:\n  minSize: %" PRId32 "\n", group->min_size);
    if (group->max_size == STW_UNLIMITED)
        stw_put_text(output, "  # maxSize: no limit\n");
    else
        stw_print(output, "  maxSize: %" PRId32 "\n", group->max_size);
    if (group->price < 0) {
        stw_put_text(output, "  # pricePerHour: unknown\n");
    } else {
        stw_put_text(output, "  pricePerHour: ");
        stw_emit_number(&(stw_emitter){.encoding = &stw_json_encoding, .output = output}, group->price);
        stw_put_char(output, '\n');
    }
    if (group->priority)
        stw_print(output, "  priority: %" PRId32 "\n", group->priority);
    put_labels(output, "  nodeSelector:", "    ", group->node_selector);
    if (group->template_node)
        put_template(output, group->template_node);
}

static void put_status(stw_output *output, const stw_node_group *group)
{
    if (group->target_size >= 0 || group->mismatch_since != STW_NO_TIME || group->unregistered)
        stw_put_text(output, "status:\n");
    if (group->target_size >= 0)
        stw_print(output, "  targetSize: %" PRId32 "\n", group->target_size);
    if (group->mismatch_since != STW_NO_TIME)
        put_field(output, "  ", "sizeMismatchSince", stw_format_time(group->mismatch_since).text);
    if (group->unregistered)
        stw_put_text(output, "  unregistered:\n");
    STW_EACH_OF (instance, group->unregistered) {
        put_field(output, "    - ", "name", instance->name);
        if (instance->since != STW_NO_TIME)
            put_field(output, "      ", "since", stw_format_time(instance->since).text);
    }
}

void stw_write_groups(stw_output *output, const stw_group_list *list)
{
    STW_EACH (warning, list->warnings)
        stw_print(output, "# Warning: %s\n", stw_printable(output->arena, *warning));
    if (!list->groups.count)
        stw_put_text(output, "# No node has a label that names its group.\napiVersion: v1\nkind: List\nitems: []\n");
    STW_EACH (entry, list->groups) {
        stw_print(output, "---\n# %s\napiVersion: stowage/v1\nkind: NodeGroup\nmetadata:\n",
                  stw_counted(output->arena, entry->members, "node"));
        put_field(output, "  ", "name", entry->object.key);
        put_spec(output, &entry->object);
        put_status(output, &entry->object);
    }
}
