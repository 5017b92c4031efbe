/* A parsed expression, and how its nodes are made. Each maker checks types as the API server does, and fails where that
 * would refuse the expression or we cannot evaluate it. */
#pragma once

#include "kernel/base/list.h"
#include "kernel/cel/library.h"

/* It bounds the recursion of the parser and of the evaluator, and the number of variables in scope. */
enum {
    STW_CEL_DEEPEST = 100
};

typedef enum {
    STW_CEL_CONSTANT,
    STW_CEL_VARIABLE,
    STW_CEL_MAKE_LIST,
    STW_CEL_CALL,
    STW_CEL_MATCH, /* of its operand and a constant pattern */
    STW_CEL_AND,   /* of any number of operands, so that a long chain is not deep */
    STW_CEL_OR,
    STW_CEL_CHOICE,
    STW_CEL_OR_ELSE, /* the second operand, if the first is an optional with no value */

    /* The first operand gives the variable its values, and the second reads it. */
    STW_CEL_BIND,
    STW_CEL_ALL,
    STW_CEL_EXISTS,
    STW_CEL_EXISTS_ONE,
    STW_CEL_FILTER,
    STW_CEL_MAP
} stw_cel_form;

typedef struct stw_cel_node stw_cel_node;
typedef STW_LIST(const stw_cel_node *) stw_cel_nodes;

struct stw_cel_node {
    stw_cel_form form;
    stw_cel_type type;
    int height;
    size_t count;
    const stw_cel_node *const *operands;
    union {
        stw_cel_value constant;
        size_t variable;
        const stw_cel_overload *const *overloads; /* those that the operands' types allow, and then null */
        const stw_regex *regex;
    };
};

struct stw_cel_program {
    const stw_cel_node *root;
    STW_LIST(stw_cel_value) attribute_names;
    bool reads_any_attribute;
};

typedef struct {
    stw_arena *arena;
    struct stw_cel_program *program;
    stw_cel_run patterns; /* what compiling them has cost */
} stw_cel_builder;

const stw_cel_node *stw_cel_constant(stw_cel_builder *builder, stw_cel_value value);
const stw_cel_node *stw_cel_variable(stw_cel_builder *builder, size_t variable, stw_cel_type type);
const stw_cel_node *stw_cel_make_list(stw_cel_builder *builder, stw_cel_nodes items);

/* A method's receiver is its first argument. Whatever can be worked out without a device becomes a constant. */
const stw_cel_node *stw_cel_call(stw_cel_builder *builder, const char *name, stw_cel_style style,
                                 const stw_cel_node *const *arguments, size_t count);

/* `from[key]`, or `from[?key]`. */
const stw_cel_node *stw_cel_index(stw_cel_builder *builder, const stw_cel_node *from, const stw_cel_node *key,
                                  bool is_optional);

const stw_cel_node *stw_cel_logic(stw_cel_builder *builder, stw_cel_form form, stw_cel_nodes operands);
const stw_cel_node *stw_cel_choice(stw_cel_builder *builder, const stw_cel_node *condition, const stw_cel_node *then,
                                   const stw_cel_node *otherwise);

/* The type that a macro's variable has, given its first operand. */
stw_cel_type stw_cel_type_of_variable(stw_cel_form form, const stw_cel_node *source);
const stw_cel_node *stw_cel_macro(stw_cel_builder *builder, stw_cel_form form, size_t variable,
                                  const stw_cel_node *source, const stw_cel_node *body);
