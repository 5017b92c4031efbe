/* Equality and order, and the operators on booleans and optionals that need all of their operands. */
#include "kernel/base/list.h"
#include "kernel/cel/library.h"

static stw_cel_value order_of(stw_cel_value one, stw_cel_value other)
{
    switch (one.kind) {
    case STW_CEL_STRING:
        return stw_cel_int(stw_cel_text_order(one, other));
    case STW_CEL_QUANTITY:
        return stw_cel_quantity_order(one, other);
    case STW_CEL_VERSION:
        return stw_cel_version_order(one, other);
    default:
        return stw_cel_int(STW_ORDER(one.number, other.number));
    }
}

/* Whether the order of two values of one kind lies in the range. */
static stw_cel_value is_ordered(const stw_cel_value *pair, int least, int most)
{
    stw_cel_value order = order_of(pair[0], pair[1]);

    return stw_cel_is_value(order) ? stw_cel_bool(order.number >= least && order.number <= most) : order;
}

static stw_cel_value equal_lists(stw_cel_run *run, stw_cel_value one, stw_cel_value other)
{
    stw_cel_value result = stw_cel_bool(one.size == other.size);

    for (size_t index = 0; one.size == other.size && index < one.size; index++) {
        stw_cel_value same = stw_cel_equal(run, one.items[index], other.items[index]);

        if (!stw_cel_is_value(same))
            result = stw_cel_doubt("it compares lists whose items cannot be compared");
        else if (!same.number)
            return same;
    }
    return result;
}

stw_cel_value stw_cel_equal(stw_cel_run *run, stw_cel_value one, stw_cel_value other)
{
    if (!stw_cel_spend(run, 1 + (one.size + other.size) / STW_CEL_BYTES_A_STEP))
        return stw_cel_halted(run);

    /* Unlike values are unequal, but Kubernetes' own types refuse to say so when they stand on the left. */
    if (one.kind != other.kind)
        return one.kind == STW_CEL_QUANTITY || one.kind == STW_CEL_VERSION ? stw_cel_wrong_type() : stw_cel_bool(false);
    if (one.kind == STW_CEL_STRING)
        return stw_cel_bool(stw_cel_same_text(one, other));
    if (one.kind == STW_CEL_LIST)
        return equal_lists(run, one, other);
    return is_ordered((stw_cel_value[]){one, other}, 0, 0);
}

STW_CEL_DEFINE(equal)
{
    return stw_cel_equal(run, arguments[0], arguments[1]);
}

/* Whatever is not equal is unequal, even where == fails. */
STW_CEL_DEFINE(unequal)
{
    stw_cel_value same = equal(run, arguments);

    return same.kind == STW_CEL_DOUBT ? same : stw_cel_bool(!stw_cel_is_true(same));
}

/* An attribute that is no list includes only itself. */
STW_CEL_DEFINE(includes)
{
    stw_cel_value same = equal(run, arguments);

    return stw_cel_is_error(same) ? stw_cel_bool(false) : same;
}

STW_CEL_DEFINE(less)
{
    return is_ordered(arguments, -1, -1);
}

STW_CEL_DEFINE(at_most)
{
    return is_ordered(arguments, -1, 0);
}

STW_CEL_DEFINE(at_least)
{
    return is_ordered(arguments, 0, 1);
}

STW_CEL_DEFINE(greater)
{
    return is_ordered(arguments, 1, 1);
}

STW_CEL_DEFINE(compare)
{
    return order_of(arguments[0], arguments[1]);
}

STW_CEL_DEFINE(negation)
{
    return stw_cel_bool(!arguments[0].number);
}

STW_CEL_DEFINE(has_value)
{
    return stw_cel_bool(arguments[0].kind != STW_CEL_NOTHING);
}

STW_CEL_DEFINE(value_of)
{
    return arguments[0].kind == STW_CEL_NOTHING ? stw_cel_fault("optional.none() dereference") : arguments[0];
}

// clang-format off
#define EQUALITY(kind)                                                \
    {"==", STW_CEL_FUNCTION, {kind, kind}, STW_CEL_TYPE(BOOL), equal}, \
    {"!=", STW_CEL_FUNCTION, {kind, kind}, STW_CEL_TYPE(BOOL), unequal}

#define ORDER_BY_OPERATORS(kind)                                         \
    {"<", STW_CEL_FUNCTION, {kind, kind}, STW_CEL_TYPE(BOOL), less},      \
    {"<=", STW_CEL_FUNCTION, {kind, kind}, STW_CEL_TYPE(BOOL), at_most},  \
    {">=", STW_CEL_FUNCTION, {kind, kind}, STW_CEL_TYPE(BOOL), at_least}, \
    {">", STW_CEL_FUNCTION, {kind, kind}, STW_CEL_TYPE(BOOL), greater}

#define ORDER_BY_METHODS(kind)                                                   \
    {"isLessThan", STW_CEL_METHOD, {kind, kind}, STW_CEL_TYPE(BOOL), less},       \
    {"isGreaterThan", STW_CEL_METHOD, {kind, kind}, STW_CEL_TYPE(BOOL), greater}, \
    {"compareTo", STW_CEL_METHOD, {kind, kind}, STW_CEL_TYPE(INT), compare}
// clang-format on

const stw_cel_overload stw_cel_comparisons[] = {
    EQUALITY(STW_CEL_ITEM),
    EQUALITY(STW_CEL_LIST),
    ORDER_BY_OPERATORS(STW_CEL_INT),
    ORDER_BY_OPERATORS(STW_CEL_STRING),
    ORDER_BY_OPERATORS(STW_CEL_BOOL),
    ORDER_BY_METHODS(STW_CEL_QUANTITY),
    ORDER_BY_METHODS(STW_CEL_VERSION),
    {"includes", STW_CEL_METHOD, {STW_CEL_DYNAMIC, STW_CEL_ITEM}, STW_CEL_TYPE(BOOL), includes},
    {"!", STW_CEL_FUNCTION, {STW_CEL_BOOL}, STW_CEL_TYPE(BOOL), negation},
    {"hasValue", STW_CEL_METHOD, {STW_CEL_OPTIONAL}, STW_CEL_TYPE(BOOL), has_value},
    {"value", STW_CEL_METHOD, {STW_CEL_OPTIONAL}, STW_CEL_TYPE(ITEM), value_of},
    {0},
};
