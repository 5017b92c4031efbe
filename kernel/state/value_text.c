#include "kernel/state/value_text.h"

#include <inttypes.h>

static const char *const byte_units[] = {"", "Ki", "Mi", "Gi", "Ti", "Pi"};

const char *stw_effect_name(stw_effect effect)
{
    static const char *const names[] = {[STW_ANY_EFFECT] = "",
                                        [STW_NO_SCHEDULE] = "NoSchedule",
                                        [STW_PREFER_NO_SCHEDULE] = "PreferNoSchedule",
                                        [STW_NO_EXECUTE] = "NoExecute",
                                        [STW_OTHER_EFFECT] = "Other"};

    return names[effect];
}

const char *stw_taint_text(stw_arena *arena, const stw_taint *taint)
{
    return stw_format(arena, "%s%s%s:%s", taint->key ? taint->key : "", taint->value ? "=" : "",
                      taint->value ? taint->value : "", stw_effect_name((stw_effect)taint->effect));
}

const char *stw_requirement_text(stw_arena *arena, const stw_requirement *requirement)
{
    const char *key = requirement->key ? requirement->key : "", *values = "";
    bool has_one = STW_LENGTH(requirement->values) == 1;

    STW_EACH_OF (value, requirement->values)
        values = stw_format(arena, "%s%s%s", values, value == requirement->values ? "" : ",", *value);
    switch (requirement->operation) {
    case STW_IN:
        return stw_format(arena, has_one ? "%s=%s" : "%s in (%s)", key, values);
    case STW_NOT_IN:
        return stw_format(arena, has_one ? "%s!=%s" : "%s notin (%s)", key, values);
    case STW_EXISTS:
        return key;
    case STW_DOES_NOT_EXIST:
        return stw_format(arena, "!%s", key);
    case STW_GREATER:
        return stw_format(arena, "%s>%s", key, values);
    case STW_LESS:
        return stw_format(arena, "%s<%s", key, values);
    default:
        return stw_format(arena, "%s with an unknown operator", key);
    }
}

const char *stw_selector_text(stw_arena *arena, const stw_requirement *selector)
{
    const char *text = "";

    STW_EACH_OF (requirement, selector)
        text = stw_format(arena, "%s%s%s", text, *text ? "," : "", stw_requirement_text(arena, requirement));
    return text;
}

static bool is_in_bytes(stw_str resource)
{
    return stw_is(resource, "memory") || stw_is(resource, "ephemeral-storage") ||
           stw_starts_with(resource, "hugepages-");
}

const char *stw_exact_amount(stw_arena *arena, stw_str resource, int64_t amount)
{
    size_t unit = 0;

    if (stw_is(resource, "cpu"))
        return amount % 1000 ? stw_format(arena, "%" PRId64 "m", amount) : stw_format(arena, "%" PRId64, amount / 1000);
    for (; is_in_bytes(resource) && amount && amount % 1024 == 0 && unit + 1 < STW_COUNT_OF(byte_units); unit++)
        amount /= 1024;
    return stw_format(arena, "%" PRId64 "%s", amount, byte_units[unit]);
}

static const char *with_decimals(stw_arena *arena, int64_t whole, int64_t fraction, int digits, const char *unit)
{
    for (; fraction && fraction % 10 == 0; digits--)
        fraction /= 10;
    if (!fraction)
        return stw_format(arena, "%" PRId64 "%s", whole, unit);
    return stw_format(arena, "%" PRId64 ".%0*" PRId64 "%s", whole, digits, fraction, unit);
}

const char *stw_rough_amount(stw_arena *arena, stw_str resource, int64_t amount)
{
    int64_t size = 1;
    size_t unit = 0;

    if (stw_is(resource, "cpu"))
        return with_decimals(arena, amount / 1000, amount % 1000, 3, "");
    for (; is_in_bytes(resource) && amount / size >= 1024 && unit + 1 < STW_COUNT_OF(byte_units); unit++)
        size *= 1024;
    return with_decimals(arena, amount / size, amount % size * 100 / size, 2, byte_units[unit]);
}
