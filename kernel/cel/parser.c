#include "kernel/cel/parser.h"

#include "kernel/cel/lexer.h"

typedef struct {
    const char *name;
    stw_cel_type type;
} variable;

typedef struct {
    stw_cel_builder *builder;
    const stw_cel_token *next;
    int depth;
    size_t variable_count;
    variable variables[STW_CEL_DEEPEST]; /* the innermost is last */
} parser;

typedef const stw_cel_node node;

static node *parse_expression(parser *it);

static _Noreturn void unexpected(const parser *it)
{
    if (it->next->kind == STW_CEL_END_TOKEN)
        stw_fail("it ends too early");
    stw_fail("a syntax error at byte %zu", it->next->offset + 1);
}

/* Whether the token is this word or symbol. */
static bool is(const stw_cel_token *token, const char *text)
{
    return token->kind != STW_CEL_STRING_TOKEN && strcmp(token->text, text) == 0;
}

/* The list ends with null. */
static bool is_any(const stw_cel_token *token, const char *const *texts)
{
    while (*texts && !is(token, *texts))
        texts++;
    return *texts;
}

static bool take(parser *it, const char *text)
{
    bool is_next = is(it->next, text);

    it->next += is_next;
    return is_next;
}

static void expect(parser *it, const char *text)
{
    if (!take(it, text))
        unexpected(it);
}

static const char *expect_name(parser *it)
{
    static const char *const keywords[] = {"true", "false", "null", "in", NULL};

    if (it->next->kind != STW_CEL_WORD_TOKEN || is_any(it->next, keywords))
        unexpected(it);
    return it->next++->text;
}

static node *string_constant(parser *it, const char *text, size_t size)
{
    return stw_cel_constant(it->builder, stw_cel_text(STW_CEL_STRING, text, size));
}

static node *parse_integer(parser *it, bool is_negative)
{
    uint64_t number = it->next++->number;

    if (number > (uint64_t)INT64_MAX + is_negative)
        stw_fail("too great a number at byte %zu", it->next[-1].offset + 1);
    return stw_cel_constant(it->builder, stw_cel_int((int64_t)(is_negative ? -number : number)));
}

static node *parse_list(parser *it)
{
    stw_cel_nodes items = {0};

    while (!take(it, "]")) {
        STW_PUSH(it->builder->arena, items, parse_expression(it));
        if (!is(it->next, "]"))
            expect(it, ",");
    }
    return stw_cel_make_list(it->builder, items);
}

/* After the opening parenthesis. The receiver is null for a function. */
static node *parse_call(parser *it, const char *name, node *receiver)
{
    stw_cel_nodes arguments = {0};

    if (receiver)
        STW_PUSH(it->builder->arena, arguments, receiver);
    for (bool is_first = true; !take(it, ")"); is_first = false) {
        if (!is_first)
            expect(it, ",");
        STW_PUSH(it->builder->arena, arguments, parse_expression(it));
    }
    return stw_cel_call(it->builder, name, receiver ? STW_CEL_METHOD : STW_CEL_FUNCTION, arguments.items,
                        arguments.count);
}

/* After the opening parenthesis. For `cel.bind`, the source follows the variable. */
static node *parse_macro(parser *it, stw_cel_form form, node *source)
{
    static const char *const reserved[] = {"as",  "break",  "const", "continue",   "else",    "for",       "function",
                                           "if",  "import", "let",   "loop",       "package", "namespace", "return",
                                           "var", "void",   "while", "__result__", NULL};

    if (is_any(it->next, reserved))
        unexpected(it);

    const char *name = expect_name(it);

    expect(it, ",");
    if (form == STW_CEL_BIND) {
        source = parse_expression(it);
        expect(it, ",");
    }
    it->variables[it->variable_count++] = (variable){name, stw_cel_type_of_variable(form, source)};

    node *body = parse_expression(it);

    expect(it, ")");
    return stw_cel_macro(it->builder, form, --it->variable_count, source, body);
}

/* After the opening parenthesis. The argument must end in `.name`. */
static node *parse_has(parser *it)
{
    node *field = parse_expression(it);

    if (it->next[-1].kind != STW_CEL_WORD_TOKEN || field->form != STW_CEL_CALL ||
        strcmp(field->overloads[0]->name, "[]") != 0)
        stw_fail("has() takes a field of a map");
    expect(it, ")");
    return stw_cel_call(it->builder, "has()", STW_CEL_FUNCTION, field->operands, field->count);
}

static node *parse_name(parser *it)
{
    const char *name = expect_name(it);

    if (take(it, "("))
        return strcmp(name, "has") == 0 ? parse_has(it) : parse_call(it, name, NULL);
    if (strcmp(name, "cel") == 0 && is(it->next, ".") && is(it->next + 1, "bind")) {
        it->next += 2;
        expect(it, "(");
        return parse_macro(it, STW_CEL_BIND, NULL);
    }
    for (size_t index = it->variable_count; index-- > 0;)
        if (strcmp(it->variables[index].name, name) == 0)
            return stw_cel_variable(it->builder, index, it->variables[index].type);
    if (strcmp(name, "device") != 0)
        stw_fail("the name '%.64s' is not known", name);
    return stw_cel_constant(it->builder, (stw_cel_value){.kind = STW_CEL_DEVICE});
}

static bool is_negative_number(const stw_cel_token *token)
{
    return is(token, "-") && token[1].kind == STW_CEL_NUMBER_TOKEN;
}

static node *parse_primary(parser *it)
{
    const stw_cel_token *token = it->next;

    if (token->kind == STW_CEL_NUMBER_TOKEN || is_negative_number(token))
        return parse_integer(it, take(it, "-"));
    if (token->kind == STW_CEL_STRING_TOKEN) {
        it->next++;
        return string_constant(it, token->text, token->size);
    }
    if (take(it, "true") || take(it, "false"))
        return stw_cel_constant(it->builder, stw_cel_bool(is(token, "true")));
    if (take(it, "["))
        return parse_list(it);
    if (!take(it, "("))
        return parse_name(it);

    node *inner = parse_expression(it);

    expect(it, ")");
    return inner;
}

static node *parse_method(parser *it, const char *name, node *receiver)
{
    static const struct {
        const char *name;
        stw_cel_form form;
    } macros[] = {{"all", STW_CEL_ALL},
                  {"exists", STW_CEL_EXISTS},
                  {"exists_one", STW_CEL_EXISTS_ONE},
                  {"filter", STW_CEL_FILTER},
                  {"map", STW_CEL_MAP}};

    for (size_t index = 0; index < STW_COUNT_OF(macros); index++)
        if (strcmp(name, macros[index].name) == 0)
            return parse_macro(it, macros[index].form, receiver);
    return parse_call(it, name, receiver);
}

/* After the dot. */
static node *parse_selection(parser *it, node *from)
{
    bool is_optional = take(it, "?");
    const char *name = expect_name(it);

    if (!is_optional && take(it, "("))
        return parse_method(it, name, from);
    if (!is_optional && from->type.kind == STW_CEL_DEVICE)
        return stw_cel_call(it->builder, stw_format(it->builder->arena, ".%s", name), STW_CEL_FUNCTION, &from, 1);
    return stw_cel_index(it->builder, from, string_constant(it, name, strlen(name)), is_optional);
}

/* After the bracket. */
static node *parse_index(parser *it, node *from)
{
    bool is_optional = take(it, "?");
    node *key = parse_expression(it);

    expect(it, "]");
    return stw_cel_index(it->builder, from, key, is_optional);
}

static node *parse_member(parser *it)
{
    node *member = parse_primary(it);

    while (is(it->next, ".") || is(it->next, "["))
        member = is(it->next++, ".") ? parse_selection(it, member) : parse_index(it, member);
    return member;
}

/* Two alike cancel out, whatever follows. */
static node *parse_unary(parser *it)
{
    const char *sign = is(it->next, "!") ? "!" : "-";
    bool is_odd = false;

    if (!is_negative_number(it->next))
        while (take(it, sign))
            is_odd = !is_odd;

    node *operand = parse_member(it);

    return is_odd ? stw_cel_call(it->builder, sign, STW_CEL_FUNCTION, &operand, 1) : operand;
}

/* From the loosest to the tightest. */
static const char *const operators[][8] = {{"==", "!=", "<", "<=", ">", ">=", "in"}, {"+", "-"}, {"*", "/", "%"}};

static node *parse_binary(parser *it, size_t level)
{
    if (level == STW_COUNT_OF(operators))
        return parse_unary(it);

    node *left = parse_binary(it, level + 1);

    while (is_any(it->next, operators[level])) {
        const char *name = it->next++->text;
        node *right = parse_binary(it, level + 1);

        left = stw_cel_call(it->builder, name, STW_CEL_FUNCTION, (node *[]){left, right}, 2);
    }
    return left;
}

static node *parse_chain(parser *it, stw_cel_form form)
{
    const char *symbol = form == STW_CEL_OR ? "||" : "&&";
    stw_cel_nodes operands = {0};

    for (;;) {
        node *operand = form == STW_CEL_OR ? parse_chain(it, STW_CEL_AND) : parse_binary(it, 0);

        if (!operands.count && !is(it->next, symbol))
            return operand;
        STW_PUSH(it->builder->arena, operands, operand);
        if (!take(it, symbol))
            return stw_cel_logic(it->builder, form, operands);
    }
}

static node *parse_expression(parser *it)
{
    if (++it->depth > STW_CEL_DEEPEST)
        stw_fail("it is nested too deeply");

    node *result = parse_chain(it, STW_CEL_OR);

    if (take(it, "?")) {
        node *then = parse_chain(it, STW_CEL_OR);

        expect(it, ":");
        result = stw_cel_choice(it->builder, result, then, parse_expression(it));
    }
    it->depth--;
    return result;
}

const stw_cel_node *stw_cel_parse(stw_cel_builder *builder, stw_str expression)
{
    parser it = {builder, .next = stw_cel_tokenize(builder->arena, expression)};
    node *root = parse_expression(&it);

    if (it.next->kind != STW_CEL_END_TOKEN)
        unexpected(&it);
    return root;
}
