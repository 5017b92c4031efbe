#include "kernel/cel/library.h"

STW_CEL_DEFINE(length)
{
    return stw_cel_int(arguments[0].size);
}

STW_CEL_DEFINE(item_at)
{
    int64_t index = arguments[1].number;

    return index >= 0 && index < arguments[0].size ? arguments[0].items[index] : stw_cel_fault("index out of bounds");
}

STW_CEL_DEFINE(is_in)
{
    stw_cel_value wanted = arguments[0], list = arguments[1], result = stw_cel_bool(false);

    /* Kubernetes makes a set of a list of literals. Looking for a version in that aborts the whole evaluation. */
    if (wanted.kind == STW_CEL_VERSION && list.size && list.items[0].kind != STW_CEL_VERSION)
        return stw_cel_halt(run, "it looks for a version in a list of something else");
    for (size_t index = 0; index < list.size; index++) {
        stw_cel_value same = stw_cel_equal(run, wanted, list.items[index]);

        if (stw_cel_is_true(same))
            return same;
        if (same.kind == STW_CEL_DOUBT)
            result = same;
    }
    return result;
}

/* An attribute that is a list is in doubt before it comes to this. */
STW_CEL_DEFINE(is_in_attribute)
{
    (void)arguments;
    return stw_cel_wrong_type();
}

STW_CEL_DEFINE(concatenate)
{
    stw_cel_value one = arguments[0], other = arguments[1];
    stw_cel_value *items = stw_cel_take(run, (one.size + other.size) * sizeof *items);

    if (!items)
        return stw_cel_halted(run);
    memcpy(items, one.items, one.size * sizeof *items);
    memcpy(items + one.size, other.items, other.size * sizeof *items);
    return stw_cel_list(items, one.size + other.size);
}

const stw_cel_overload stw_cel_lists[] = {
    {"size", STW_CEL_FUNCTION | STW_CEL_METHOD, {STW_CEL_LIST}, STW_CEL_TYPE(INT), length},
    {"[]", STW_CEL_FUNCTION, {STW_CEL_LIST, STW_CEL_INT}, STW_CEL_TYPE(ITEM), item_at},
    {"in", STW_CEL_FUNCTION, {STW_CEL_ITEM, STW_CEL_LIST}, STW_CEL_TYPE(BOOL), is_in},
    {"in", STW_CEL_FUNCTION, {STW_CEL_ITEM, STW_CEL_DYNAMIC}, STW_CEL_TYPE(BOOL), is_in_attribute},
    {"+", STW_CEL_FUNCTION, {STW_CEL_LIST, STW_CEL_LIST}, STW_CEL_TYPE_OF(LIST, ITEM), concatenate},
    {0},
};
