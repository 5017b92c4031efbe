#include "kernel/cel/tree.h"

#include "kernel/cel/evaluate.h"
#include "kernel/cel/types.h"

static const stw_cel_type bool_type = STW_CEL_TYPE(BOOL);

static stw_cel_node *new_node(stw_cel_builder *builder, stw_cel_form form, stw_cel_type type,
                              const stw_cel_node *const *operands, size_t count)
{
    stw_cel_node *node = STW_NEW(builder->arena, stw_cel_node, 1);

    *node = (stw_cel_node){form, type, .count = count, .operands = STW_COPY(builder->arena, operands, count)};
    for (size_t index = 0; index < count; index++)
        node->height = STW_MAX(node->height, operands[index]->height + 1);
    if (node->height > STW_CEL_DEEPEST)
        stw_fail("it is nested too deeply");
    return node;
}

static const stw_cel_node *typed_constant(stw_cel_builder *builder, stw_cel_type type, stw_cel_value value)
{
    stw_cel_node *node = new_node(builder, STW_CEL_CONSTANT, type, NULL, 0);

    node->constant = value;
    return node;
}

const stw_cel_node *stw_cel_constant(stw_cel_builder *builder, stw_cel_value value)
{
    return typed_constant(builder, (stw_cel_type){value.kind, STW_CEL_NOTHING}, value);
}

const stw_cel_node *stw_cel_variable(stw_cel_builder *builder, size_t variable, stw_cel_type type)
{
    stw_cel_node *node = new_node(builder, STW_CEL_VARIABLE, type, NULL, 0);

    node->variable = variable;
    return node;
}

static bool is_constant(const stw_cel_node *node)
{
    return node->form == STW_CEL_CONSTANT;
}

static stw_cel_type list_of(stw_cel_type item)
{
    if (!stw_cel_is_scalar(item.kind))
        stw_fail("a list holds lists, maps or optionals");
    return (stw_cel_type){STW_CEL_LIST, item.kind};
}

const stw_cel_node *stw_cel_make_list(stw_cel_builder *builder, stw_cel_nodes items)
{
    stw_cel_type type = items.count ? list_of(items.items[0]->type) : (stw_cel_type)STW_CEL_TYPE(LIST);
    stw_cel_value *values = STW_NEW(builder->arena, stw_cel_value, items.count);
    size_t constants = 0;

    STW_EACH (item, items) {
        if ((*item)->type.kind != type.inner)
            stw_fail("a list has items of unlike types");
        if (is_constant(*item))
            values[constants++] = (*item)->constant;
    }
    if (constants == items.count)
        return typed_constant(builder, type, stw_cel_list(values, constants));
    return new_node(builder, STW_CEL_MAKE_LIST, type, items.items, items.count);
}

/* Only a call or a macro can look into a map. The key is null where it looks at them all. */
static void note_reading(stw_cel_builder *builder, stw_cel_kind map, const stw_cel_node *key)
{
    struct stw_cel_program *program = builder->program;

    if (map == STW_CEL_ATTRIBUTES && key && is_constant(key))
        STW_PUSH(builder->arena, program->attribute_names, key->constant);
    else if (map == STW_CEL_ATTRIBUTES || (map == STW_CEL_ATTRIBUTE_DOMAINS && !key))
        program->reads_any_attribute = true;
}

static void note_readings(stw_cel_builder *builder, const stw_cel_node *const *arguments, size_t count)
{
    note_reading(builder, arguments[0]->type.kind, count > 1 ? arguments[1] : NULL);

    /* `key in map`. Whether a domain is there depends on all of its attributes. */
    if (count > 1)
        note_reading(builder, arguments[1]->type.kind,
                     arguments[1]->type.kind == STW_CEL_ATTRIBUTES ? arguments[0] : NULL);
}

/* An error is left to the evaluation, where logic may hide it. Only conversions fail early, as in Kubernetes. */
static const stw_cel_node *folded(stw_cel_builder *builder, const stw_cel_node *call)
{
    for (size_t index = 0; index < call->count; index++)
        if (!is_constant(call->operands[index]) || call->operands[index]->type.kind == STW_CEL_DEVICE)
            return call;

    stw_cel_value scratch[STW_CEL_SCRATCH_SIZE / sizeof(stw_cel_value)];
    stw_cel_run run = {.scratch = (char *)scratch};
    stw_cel_value value = stw_cel_evaluate(&run, call);

    if (value.kind == STW_CEL_DOUBT || (stw_cel_is_error(value) && strcmp(call->overloads[0]->name, "int") == 0))
        stw_fail("%s", value.text);
    return stw_cel_is_scalar(value.kind) && !run.scratch_used ? typed_constant(builder, call->type, value) : call;
}

static const stw_cel_node *constant_match(stw_cel_builder *builder, const stw_cel_node *text, stw_cel_value pattern)
{
    stw_cel_node *node = new_node(builder, STW_CEL_MATCH, bool_type, &text, 1);

    node->regex = stw_cel_pattern(builder->arena, &builder->patterns, pattern);
    if (!node->regex)
        stw_fail("a pattern is wrong or too large");
    return node;
}

static const stw_cel_node *or_else(stw_cel_builder *builder, const stw_cel_node *const *pair, bool stays_optional)
{
    stw_cel_type first = stays_optional ? pair[0]->type : (stw_cel_type){pair[0]->type.inner, STW_CEL_NOTHING};

    return new_node(builder, STW_CEL_OR_ELSE, stw_cel_either(first, pair[1]->type), pair, 2);
}

static stw_cel_node *resolved(stw_cel_builder *builder, const char *name, stw_cel_style style,
                              const stw_cel_node *const *arguments, size_t count)
{
    stw_cel_node *call = new_node(builder, STW_CEL_CALL, bool_type, arguments, count);

    call->overloads = stw_cel_resolve(builder->arena, name, style, arguments, count, &call->type);
    note_readings(builder, arguments, count);
    return call;
}

const stw_cel_node *stw_cel_call(stw_cel_builder *builder, const char *name, stw_cel_style style,
                                 const stw_cel_node *const *arguments, size_t count)
{
    bool is_or = strcmp(name, "or") == 0;

    if (style == STW_CEL_METHOD && count == 2 && arguments[0]->type.kind == STW_CEL_OPTIONAL &&
        (is_or || strcmp(name, "orValue") == 0))
        return or_else(builder, arguments, is_or);

    stw_cel_node *call = resolved(builder, name, style, arguments, count);

    if (count == 2 && is_constant(arguments[1])) {
        stw_cel_value second = arguments[1]->constant;

        if (strcmp(name, "matches") == 0)
            return constant_match(builder, arguments[0], second);

        /* Kubernetes does not even evaluate what it would look for in []. */
        if (strcmp(name, "in") == 0 && !second.size)
            return stw_cel_constant(builder, stw_cel_bool(false));
    }
    return folded(builder, call);
}

/* Every step after an optional one is optional too. An optional map is a domain, which is always found. */
static const stw_cel_node *find_further(stw_cel_builder *builder, const stw_cel_node *from, const stw_cel_node *key)
{
    stw_cel_node map = {.type = {from->type.inner, STW_CEL_NOTHING}};
    stw_cel_node *node = new_node(builder, STW_CEL_CALL, bool_type, (const stw_cel_node *[]){from, key}, 2);

    node->overloads =
        stw_cel_resolve(builder->arena, "[?]", STW_CEL_FUNCTION, (const stw_cel_node *[]){&map, key}, 2, &node->type);
    note_reading(builder, map.type.kind, key);
    return node;
}

const stw_cel_node *stw_cel_index(stw_cel_builder *builder, const stw_cel_node *from, const stw_cel_node *key,
                                  bool is_optional)
{
    const stw_cel_node *pair[] = {from, key};

    if (from->type.kind == STW_CEL_OPTIONAL)
        return find_further(builder, from, key);
    return folded(builder, resolved(builder, is_optional ? "[?]" : "[]", STW_CEL_FUNCTION, pair, 2));
}

const stw_cel_node *stw_cel_logic(stw_cel_builder *builder, stw_cel_form form, stw_cel_nodes operands)
{
    STW_EACH (operand, operands)
        stw_cel_expect_bool((*operand)->type);
    return new_node(builder, form, bool_type, operands.items, operands.count);
}

const stw_cel_node *stw_cel_choice(stw_cel_builder *builder, const stw_cel_node *condition, const stw_cel_node *then,
                                   const stw_cel_node *otherwise)
{
    stw_cel_expect_bool(condition->type);
    return new_node(builder, STW_CEL_CHOICE, stw_cel_either(then->type, otherwise->type),
                    (const stw_cel_node *[]){condition, then, otherwise}, 3);
}

stw_cel_type stw_cel_type_of_variable(stw_cel_form form, const stw_cel_node *source)
{
    stw_cel_type type = source->type;

    if (form == STW_CEL_BIND)
        return type;
    if (type.kind == STW_CEL_LIST)
        return (stw_cel_type){type.inner == STW_CEL_NOTHING ? STW_CEL_DYNAMIC : type.inner, STW_CEL_NOTHING};
    if (type.kind < STW_CEL_ATTRIBUTE_DOMAINS || type.kind > STW_CEL_CAPACITIES)
        stw_fail("a macro ranges over what is no list or map");
    if (form == STW_CEL_FILTER || form == STW_CEL_MAP)
        stw_fail("it makes a list of a map's keys, which have no order");
    return (stw_cel_type)STW_CEL_TYPE(STRING);
}

static stw_cel_type type_of_macro(stw_cel_form form, const stw_cel_node *source, const stw_cel_node *body)
{
    if (form == STW_CEL_BIND)
        return body->type;
    if (form == STW_CEL_MAP)
        return list_of(body->type);
    stw_cel_expect_bool(body->type);
    return form == STW_CEL_FILTER ? list_of(stw_cel_type_of_variable(form, source)) : bool_type;
}

const stw_cel_node *stw_cel_macro(stw_cel_builder *builder, stw_cel_form form, size_t variable,
                                  const stw_cel_node *source, const stw_cel_node *body)
{
    stw_cel_node *node =
        new_node(builder, form, type_of_macro(form, source, body), (const stw_cel_node *[]){source, body}, 2);

    node->variable = variable;
    if (form != STW_CEL_BIND)
        note_reading(builder, source->type.kind, NULL);
    return node;
}
