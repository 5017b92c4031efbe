/* The input is a selector. Besides not crashing, it must keep the promise of stw_cel_may_read. */
#include <stdlib.h>

#include "kernel/cel/cel.h"
#include "tests/unit/sample_device.h"

static stw_device with_only_what_is_read(stw_arena *arena, stw_interner *interner, const stw_cel_program *program,
                                         stw_device device)
{
    stw_attribute *kept = STW_NEW(arena, stw_attribute, STW_LENGTH(device.attributes));
    size_t count = 0;

    STW_EACH_OF (each, device.attributes)
        if (stw_cel_may_read(program, each->name))
            kept[count++] = *each;
    device.attributes = STW_INTERN_LIST(interner, kept, count);
    return device;
}

static void judge(stw_arena *arena, stw_interner *interner, const stw_cel_program *program)
{
    stw_str driver = stw_intern_text(interner, SAMPLE_DRIVER);
    stw_device whole = sample_device(interner), part = with_only_what_is_read(arena, interner, program, whole);
    const char *why = "";
    stw_cel_verdict verdict = stw_cel_judge(arena, program, driver, &whole, &why);

    if ((strlen(why) > 0) != (verdict == STW_CEL_ERROR || verdict == STW_CEL_UNKNOWN) ||
        stw_cel_judge(arena, program, driver, &part, &why) != verdict)
        abort();
    stw_cel_judge(arena, program, driver, &(stw_device){0}, &why);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    stw_interner *interner = stw_interner_create();
    stw_arena arena = {0};
    const char *why_not = "";
    const stw_cel_program *program = stw_cel_compile(&arena, stw_intern(interner, bytes, size), &why_not);

    if (program)
        judge(&arena, interner, program);
    else if (!*why_not)
        abort();
    stw_arena_release(&arena);
    stw_interner_destroy(interner);
    return 0;
}
