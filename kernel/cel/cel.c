#include "kernel/cel/cel.h"

#include "kernel/cel/evaluate.h"
#include "kernel/cel/parser.h"
#include "kernel/cel/types.h"

enum {
    LONGEST_EXPRESSION = 10 << 10, /* as in Kubernetes */
    LONGEST_QUOTED_KEY = 128
};

typedef struct {
    stw_cel_builder builder;
    stw_str expression;
} compilation;

static void compile(void *context)
{
    compilation *it = context;

    if (!stw_size(it->expression))
        stw_fail("it is empty");
    if (stw_size(it->expression) > LONGEST_EXPRESSION)
        stw_fail("it is longer than %d bytes", LONGEST_EXPRESSION);
    it->builder.program->root = stw_cel_parse(&it->builder, it->expression);
    stw_cel_expect_bool(it->builder.program->root->type);
}

const stw_cel_program *stw_cel_compile(stw_arena *arena, stw_str expression, const char **why_not)
{
    compilation it = {{.arena = arena, .program = STW_NEW(arena, stw_cel_program, 1)}, expression};
    stw_failure failure;

    if (stw_try(&failure, compile, &it))
        return it.builder.program;
    if (failure.out_of_memory)
        stw_fail_again(&failure);
    *why_not = stw_format(arena, "%s", failure.message);
    return NULL;
}

bool stw_cel_may_read(const stw_cel_program *program, stw_str attribute_name)
{
    STW_EACH (name, program->attribute_names)
        if (stw_cel_same_text(*name, stw_cel_text(STW_CEL_STRING, attribute_name, stw_size(attribute_name))))
            return true;
    return program->reads_any_attribute;
}

static const char *reason_of(stw_arena *arena, stw_cel_value value)
{
    if (value.kind == STW_CEL_MISSING_KEY)
        return stw_format(arena, "no such key: %.*s", (int)STW_MIN(value.size, LONGEST_QUOTED_KEY), value.text);
    return stw_cel_is_value(value) ? "its result is no bool" : value.text;
}

stw_cel_verdict stw_cel_judge(stw_arena *arena, const stw_cel_program *program, stw_str driver,
                              const stw_device *device, const char **why)
{
    stw_cel_value variables[STW_CEL_DEEPEST], scratch[STW_CEL_SCRATCH_SIZE / sizeof(stw_cel_value)];
    stw_cel_run run = {driver, device, .variables = variables, .scratch = (char *)scratch};
    stw_cel_value value = stw_cel_evaluate(&run, program->root);

    if (run.why_halted)
        value = stw_cel_halted(&run);
    if (value.kind == STW_CEL_BOOL)
        return value.number ? STW_CEL_TRUE : STW_CEL_FALSE;
    *why = reason_of(arena, value);
    return value.kind == STW_CEL_DOUBT ? STW_CEL_UNKNOWN : STW_CEL_ERROR;
}
