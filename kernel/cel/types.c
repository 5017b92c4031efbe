#include "kernel/cel/types.h"

static const stw_cel_overload *const tables[] = {stw_cel_comparisons, stw_cel_maps,     stw_cel_strings,
                                                 stw_cel_lists,       stw_cel_integers, stw_cel_quantities,
                                                 stw_cel_versions};

static const char *name_of(stw_cel_kind kind)
{
    static const char *const names[STW_CEL_OPTIONAL + 1] = {
        [STW_CEL_BOOL] = "bool",         [STW_CEL_INT] = "int",        [STW_CEL_STRING] = "string",
        [STW_CEL_QUANTITY] = "quantity", [STW_CEL_VERSION] = "semver", [STW_CEL_DYNAMIC] = "attribute",
        [STW_CEL_LIST] = "list",         [STW_CEL_DEVICE] = "device",  [STW_CEL_OPTIONAL] = "optional"};

    return names[kind] ? names[kind] : "map";
}

bool stw_cel_is_scalar(stw_cel_kind kind)
{
    return kind >= STW_CEL_BOOL && kind <= STW_CEL_DYNAMIC;
}

void stw_cel_expect_bool(stw_cel_type type)
{
    if (type.kind != STW_CEL_BOOL && type.kind != STW_CEL_DYNAMIC)
        stw_fail("expected bool, found %s", name_of(type.kind));
}

/* Widens the kind to cover the other too, if there is such a kind. */
static bool widen(stw_cel_kind *kind, stw_cel_kind other)
{
    if (*kind == other || other == STW_CEL_NOTHING)
        return true;

    bool is_dynamic = *kind == STW_CEL_DYNAMIC || other == STW_CEL_DYNAMIC;

    if (*kind != STW_CEL_NOTHING && !(is_dynamic && stw_cel_is_scalar(*kind) && stw_cel_is_scalar(other)))
        return false;
    *kind = is_dynamic ? STW_CEL_DYNAMIC : other;
    return true;
}

stw_cel_type stw_cel_either(stw_cel_type one, stw_cel_type other)
{
    if (!widen(&one.kind, other.kind) || !widen(&one.inner, other.inner))
        stw_fail("alternatives of unlike types: %s and %s", name_of(one.kind), name_of(other.kind));
    return one;
}

/* `item` gathers what STW_CEL_ITEM stands for in this call. */
static bool takes(stw_cel_kind parameter, stw_cel_type argument, stw_cel_kind *item)
{
    if (parameter == STW_CEL_ITEM)
        return stw_cel_is_scalar(argument.kind) && widen(item, argument.kind);
    if (parameter == STW_CEL_KEY)
        parameter = STW_CEL_STRING;
    if (argument.kind == STW_CEL_DYNAMIC)
        return stw_cel_is_scalar(parameter);
    return argument.kind == parameter && widen(item, argument.inner);
}

static stw_cel_kind with_item(stw_cel_kind kind, stw_cel_kind item)
{
    return kind != STW_CEL_ITEM ? kind : item == STW_CEL_NOTHING ? STW_CEL_DYNAMIC : item;
}

/* Of no kind if the overload does not take the arguments. */
static stw_cel_type result_of(const stw_cel_overload *overload, const stw_cel_node *const *arguments, size_t count)
{
    stw_cel_type none = STW_CEL_TYPE(NOTHING);
    stw_cel_kind item = STW_CEL_NOTHING;

    if (count > STW_CEL_MOST_ARGUMENTS || (count < STW_CEL_MOST_ARGUMENTS && overload->parameters[count]))
        return none;
    for (size_t index = 0; index < count; index++)
        if (!takes(overload->parameters[index], arguments[index]->type, &item))
            return none;
    return (stw_cel_type){with_item(overload->result.kind, item), with_item(overload->result.inner, item)};
}

static _Noreturn void refuse(stw_arena *arena, const char *name, const stw_cel_node *const *arguments, size_t count)
{
    const char *types = "";

    for (size_t index = 0; index < STW_MIN(count, STW_CEL_MOST_ARGUMENTS + 1); index++)
        types = stw_format(arena, "%s%s%s", types, index ? ", " : "", name_of(arguments[index]->type.kind));
    stw_fail("no '%.64s' is known for (%s)", name, types);
}

const stw_cel_overload *const *stw_cel_resolve(stw_arena *arena, const char *name, stw_cel_style style,
                                               const stw_cel_node *const *arguments, size_t count, stw_cel_type *result)
{
    STW_LIST(const stw_cel_overload *) found = {0};

    for (size_t table = 0; table < STW_COUNT_OF(tables); table++)
        for (const stw_cel_overload *each = tables[table]; each->name; each++) {
            if (!(each->styles & style) || strcmp(each->name, name) != 0)
                continue;

            stw_cel_type own = result_of(each, arguments, count);

            if (own.kind == STW_CEL_NOTHING)
                continue;
            *result = found.count && result->kind != own.kind ? (stw_cel_type)STW_CEL_TYPE(DYNAMIC) : own;
            STW_PUSH(arena, found, each);
        }
    if (!found.count)
        refuse(arena, name, arguments, count);
    STW_PUSH(arena, found, NULL);
    return found.items;
}
