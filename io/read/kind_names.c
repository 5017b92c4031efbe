#include "io/read/kind_names.h"

#include <strings.h>

#include "io/objects/kinds.h"

_Noreturn void stw_reject_ambiguous(stw_value object)
{
    stw_reject(object, "a PodGroup is ambiguous without the group in its \"apiVersion\": scheduling.volcano.sh, "
                       "scheduling.x-k8s.io or scheduling.k8s.io");
}

stw_item_kind stw_kind_of_items(stw_value list, stw_item_kind without_kind)
{
    stw_text kind = stw_text_of(stw_get(list, "kind"));
    size_t suffix = strlen("List");

    if (!kind.size)
        return without_kind;
    if (kind.size < suffix || !stw_text_is(stw_text_from(kind, kind.size - suffix), "List"))
        return STW_ITEMS_UNUSED;
    if (kind.size == suffix)
        return STW_ITEMS_NAME_THEIR_KIND;

    stw_text api_version = stw_text_of(stw_get(list, "apiVersion")), name = {kind.bytes, kind.size - suffix};

    if (!stw_is_ambiguous(api_version, name))
        return stw_kind_in_api(api_version, name);
    if (without_kind != STW_ITEMS_NOT_YET_TOLD)
        stw_reject_ambiguous(list);
    return STW_ITEMS_NOT_YET_TOLD;
}

void stw_check_our_version(stw_value api_version)
{
    if (stw_text_starts(stw_text_of(api_version), "stowage/") && !stw_equals(api_version, "stowage/v1"))
        stw_reject_type(api_version, "stowage/v1");
}

static bool could_be_a_kind(stw_text name)
{
    for (const char *each = name.bytes; each < name.bytes + name.size; each++)
        if (!((*each | 0x20) >= 'a' && (*each | 0x20) <= 'z') && !(*each >= '0' && *each <= '9') && *each != '-')
            return false;
    return name.size > 0;
}

void stw_refuse_misspelt_kind(stw_value kind, stw_text api_version)
{
    static const char *const our_lists[] = {"List", "NodeGroupList", "InstanceTypeList", NULL};
    stw_text name = stw_text_of(kind);

    if (!could_be_a_kind(name))
        stw_reject_type(kind, "the name of a kind");
    if (stw_text_starts(api_version, "stowage/") && !stw_is_one_of(name, our_lists))
        stw_reject_type(kind, "NodeGroup, InstanceType, Sync or Relist");
    for (stw_kind each = 0; each < STW_KIND_COUNT; each++) {
        stw_text ours = stw_literal(stw_kind_name(each));

        if (ours.size == name.size && strncasecmp(ours.bytes, name.bytes, name.size) == 0 &&
            stw_kind_in_api(api_version, ours) == each)
            stw_reject_type(kind, ours.bytes);
    }
}
