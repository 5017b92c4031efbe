/* Arithmetic on 64 bits, in which overflow is an error. */
#include <inttypes.h>
#include <stdio.h>

#include "kernel/cel/library.h"

static stw_cel_value overflow(void)
{
    return stw_cel_fault("integer overflow");
}

STW_CEL_DEFINE(add)
{
    int64_t sum;

    return __builtin_add_overflow(arguments[0].number, arguments[1].number, &sum) ? overflow() : stw_cel_int(sum);
}

STW_CEL_DEFINE(subtract)
{
    int64_t rest;

    return __builtin_sub_overflow(arguments[0].number, arguments[1].number, &rest) ? overflow() : stw_cel_int(rest);
}

STW_CEL_DEFINE(multiply)
{
    int64_t product;
    bool overflows = __builtin_mul_overflow(arguments[0].number, arguments[1].number, &product);

    return overflows ? overflow() : stw_cel_int(product);
}

STW_CEL_DEFINE(negate)
{
    return arguments[0].number == INT64_MIN ? overflow() : stw_cel_int(-arguments[0].number);
}

STW_CEL_DEFINE(divide)
{
    int64_t number = arguments[0].number, divisor = arguments[1].number;

    if (!divisor)
        return stw_cel_fault("division by zero");
    return number == INT64_MIN && divisor == -1 ? overflow() : stw_cel_int(number / divisor);
}

STW_CEL_DEFINE(modulo)
{
    int64_t number = arguments[0].number, divisor = arguments[1].number;

    if (!divisor)
        return stw_cel_fault("modulus by zero");
    return number == INT64_MIN && divisor == -1 ? overflow() : stw_cel_int(number % divisor);
}

STW_CEL_DEFINE(itself)
{
    return arguments[0];
}

/* A sign or none, and decimal digits. */
STW_CEL_DEFINE(from_string)
{
    const char *next = arguments[0].text, *end = next + arguments[0].size;
    int sign = next < end && *next == '-' ? -1 : 1;
    int64_t number = 0;

    next += next < end && (*next == '-' || *next == '+');
    do {
        if (next == end || *next < '0' || *next > '9' || __builtin_mul_overflow(number, 10, &number) ||
            __builtin_add_overflow(number, sign * (*next - '0'), &number))
            return stw_cel_fault("a string is no int");
    } while (++next < end);
    return stw_cel_int(number);
}

STW_CEL_DEFINE(to_string)
{
    size_t room = sizeof "-9223372036854775808";
    char *text = stw_cel_take(run, room);

    if (!text)
        return stw_cel_halted(run);
    return stw_cel_text(STW_CEL_STRING, text, (size_t)snprintf(text, room, "%" PRId64, arguments[0].number));
}

const stw_cel_overload stw_cel_integers[] = {
    {"+", STW_CEL_FUNCTION, {STW_CEL_INT, STW_CEL_INT}, STW_CEL_TYPE(INT), add},
    {"-", STW_CEL_FUNCTION, {STW_CEL_INT, STW_CEL_INT}, STW_CEL_TYPE(INT), subtract},
    {"*", STW_CEL_FUNCTION, {STW_CEL_INT, STW_CEL_INT}, STW_CEL_TYPE(INT), multiply},
    {"/", STW_CEL_FUNCTION, {STW_CEL_INT, STW_CEL_INT}, STW_CEL_TYPE(INT), divide},
    {"%", STW_CEL_FUNCTION, {STW_CEL_INT, STW_CEL_INT}, STW_CEL_TYPE(INT), modulo},
    {"-", STW_CEL_FUNCTION, {STW_CEL_INT}, STW_CEL_TYPE(INT), negate},
    {"int", STW_CEL_FUNCTION, {STW_CEL_INT}, STW_CEL_TYPE(INT), itself},
    {"int", STW_CEL_FUNCTION, {STW_CEL_STRING}, STW_CEL_TYPE(INT), from_string},
    {"string", STW_CEL_FUNCTION, {STW_CEL_INT}, STW_CEL_TYPE(STRING), to_string},
    {0},
};
