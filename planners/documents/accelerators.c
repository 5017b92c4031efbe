#include "planners/documents/accelerators.h"

#define NAME_OF(constant, name) (name),

const char *stw_idle_reason_name(stw_idle_reason reason)
{
    static const char *const names[] = {STW_IDLE_REASONS(NAME_OF)};

    return names[reason];
}
