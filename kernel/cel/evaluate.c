#include "kernel/cel/evaluate.h"

/* Where every operand is needed, an error settles it, whatever a doubt would turn out to be. Returns false then. */
static bool note_trouble(stw_cel_value *trouble, stw_cel_value value)
{
    if (!stw_cel_is_value(value))
        *trouble = value;
    return !stw_cel_is_error(value);
}

/* Returns a value if all operands have one. */
static stw_cel_value evaluate_operands(stw_cel_run *run, const stw_cel_node *node, stw_cel_value *values)
{
    stw_cel_value trouble = stw_cel_bool(true);

    for (size_t index = 0; index < node->count; index++) {
        values[index] = stw_cel_evaluate(run, node->operands[index]);
        if (!note_trouble(&trouble, values[index]))
            break;
    }
    return trouble;
}

static stw_cel_value make_list(stw_cel_run *run, const stw_cel_node *node)
{
    stw_cel_value *items = stw_cel_take(run, node->count * sizeof *items);
    stw_cel_value trouble = items ? evaluate_operands(run, node, items) : stw_cel_halted(run);

    return stw_cel_is_value(trouble) ? stw_cel_list(items, node->count) : trouble;
}

/* The types have settled all but what a dynamic argument is. */
static bool takes(const stw_cel_overload *overload, const stw_cel_value *arguments, size_t count)
{
    for (size_t index = 0; index < count; index++)
        if (overload->parameters[index] < STW_CEL_DYNAMIC && overload->parameters[index] != arguments[index].kind)
            return false;
    return true;
}

static stw_cel_value call(stw_cel_run *run, const stw_cel_node *node)
{
    stw_cel_value arguments[STW_CEL_MOST_ARGUMENTS] = {0}, trouble = evaluate_operands(run, node, arguments);

    if (!stw_cel_is_value(trouble))
        return trouble;
    if (!stw_cel_spend(run, ((size_t)arguments[0].size + arguments[1].size) / STW_CEL_BYTES_A_STEP))
        return stw_cel_halted(run);
    for (const stw_cel_overload *const *each = node->overloads; *each; each++)
        if (takes(*each, arguments, node->count))
            return (*each)->call(run, arguments);
    return stw_cel_wrong_type();
}

static stw_cel_value evaluate_as(stw_cel_run *run, const stw_cel_node *node, stw_cel_kind kind)
{
    stw_cel_value value = stw_cel_evaluate(run, node);

    return value.kind == kind || !stw_cel_is_value(value) ? value : stw_cel_wrong_type();
}

static stw_cel_value match(stw_cel_run *run, const stw_cel_node *node)
{
    stw_cel_value text = evaluate_as(run, node->operands[0], STW_CEL_STRING);

    return stw_cel_is_value(text) ? stw_cel_match(run, node->regex, text) : text;
}

/* Takes one more operand of && or ||, and returns whether it decides. A doubt outranks an error, as it might decide. */
static bool decides(stw_cel_run *run, const stw_cel_node *operand, bool decisive, stw_cel_value *result)
{
    stw_cel_value value = evaluate_as(run, operand, STW_CEL_BOOL);
    bool is_decisive = value.kind == STW_CEL_BOOL && value.number == decisive;

    if (is_decisive || value.kind == STW_CEL_DOUBT || stw_cel_is_value(*result))
        *result = value;
    return is_decisive || run->why_halted;
}

static stw_cel_value chain(stw_cel_run *run, const stw_cel_node *node, bool decisive)
{
    stw_cel_value result = stw_cel_bool(!decisive);

    for (size_t index = 0; index < node->count; index++)
        if (decides(run, node->operands[index], decisive, &result))
            break;
    return result;
}

static stw_cel_value choose(stw_cel_run *run, const stw_cel_node *node)
{
    stw_cel_value condition = evaluate_as(run, node->operands[0], STW_CEL_BOOL);

    return stw_cel_is_value(condition) ? stw_cel_evaluate(run, node->operands[condition.number ? 1 : 2]) : condition;
}

static stw_cel_value or_else(stw_cel_run *run, const stw_cel_node *node)
{
    stw_cel_value first = stw_cel_evaluate(run, node->operands[0]);

    return first.kind == STW_CEL_NOTHING ? stw_cel_evaluate(run, node->operands[1]) : first;
}

static stw_cel_value bind(stw_cel_run *run, const stw_cel_node *node)
{
    run->variables[node->variable] = stw_cel_evaluate(run, node->operands[0]);
    return stw_cel_evaluate(run, node->operands[1]);
}

static stw_cel_value quantify(stw_cel_run *run, const stw_cel_node *node, stw_cel_value range, bool decisive)
{
    stw_cel_value result = stw_cel_bool(!decisive);

    for (size_t index = 0; index < range.size; index++) {
        run->variables[node->variable] = range.items[index];
        if (decides(run, node->operands[1], decisive, &result))
            break;
    }
    return result;
}

/* The list of the body's values for `map`, and else of the items for which the body holds. */
static stw_cel_value collect(stw_cel_run *run, const stw_cel_node *node, stw_cel_value range)
{
    stw_cel_value *items = stw_cel_take(run, range.size * sizeof *items), trouble = stw_cel_bool(true);
    const stw_cel_node *body = node->operands[1];
    bool maps = node->form == STW_CEL_MAP;
    size_t count = 0;

    if (!items)
        return stw_cel_halted(run);
    for (size_t index = 0; index < range.size; index++) {
        run->variables[node->variable] = range.items[index];

        stw_cel_value value = maps ? stw_cel_evaluate(run, body) : evaluate_as(run, body, STW_CEL_BOOL);

        if (!note_trouble(&trouble, value))
            break;
        if (maps || stw_cel_is_true(value))
            items[count++] = maps ? value : range.items[index];
    }
    return stw_cel_is_value(trouble) ? stw_cel_list(items, count) : trouble;
}

static stw_cel_value range_of(stw_cel_run *run, const stw_cel_node *source)
{
    stw_cel_value value = stw_cel_evaluate(run, source);

    return value.kind == STW_CEL_LIST || !stw_cel_is_value(value) ? value : stw_cel_keys(run, value);
}

static stw_cel_value loop(stw_cel_run *run, const stw_cel_node *node)
{
    stw_cel_value range = range_of(run, node->operands[0]);

    if (!stw_cel_is_value(range))
        return range;
    if (node->form == STW_CEL_ALL || node->form == STW_CEL_EXISTS)
        return quantify(run, node, range, node->form == STW_CEL_EXISTS);

    stw_cel_value list = collect(run, node, range);

    return node->form == STW_CEL_EXISTS_ONE && stw_cel_is_value(list) ? stw_cel_bool(list.size == 1) : list;
}

static stw_cel_value evaluate_form(stw_cel_run *run, const stw_cel_node *node)
{
    switch (node->form) {
    case STW_CEL_CONSTANT:
        return node->constant;
    case STW_CEL_VARIABLE:
        return run->variables[node->variable];
    case STW_CEL_MAKE_LIST:
        return make_list(run, node);
    case STW_CEL_CALL:
        return call(run, node);
    case STW_CEL_MATCH:
        return match(run, node);
    case STW_CEL_AND:
    case STW_CEL_OR:
        return chain(run, node, node->form == STW_CEL_OR);
    case STW_CEL_CHOICE:
        return choose(run, node);
    case STW_CEL_OR_ELSE:
        return or_else(run, node);
    case STW_CEL_BIND:
        return bind(run, node);
    default:
        return loop(run, node);
    }
}

stw_cel_value stw_cel_evaluate(stw_cel_run *run, const stw_cel_node *node)
{
    if (!stw_cel_spend(run, 1))
        return stw_cel_halted(run);

    size_t scratch_used = run->scratch_used;
    stw_cel_value value = evaluate_form(run, node);

    /* Nothing points to what it took to find a bool or an int. */
    if (value.kind == STW_CEL_BOOL || value.kind == STW_CEL_INT)
        run->scratch_used = scratch_used;
    return value;
}
