#include "io/bytes/numbers.h"

#include <locale.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "kernel/base/failure.h"

/* Returns the thread's own locale. */
static locale_t enter_c_locale(void)
{
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);

    if (!plain)
        stw_fail_out_of_memory();
    return uselocale(plain);
}

static void leave_c_locale(locale_t own)
{
    freelocale(uselocale(own));
}

bool stw_parse_decimal(stw_text text, double *number)
{
    char digits[128] = {0}, *end;

    if (!text.size || text.size >= sizeof digits)
        return false;
    memcpy(digits, text.bytes, text.size);
    if (strspn(digits, "0123456789+-.eE") != text.size)
        return false;

    locale_t own = enter_c_locale();

    *number = strtod(digits, &end);
    leave_c_locale(own);
    return !*end && isfinite(*number);
}

stw_text stw_spell_real(double number, bool as_float, stw_spelling *room)
{
    locale_t own = enter_c_locale();

    /* Any shorter spelling is the first of these, less its trailing zeros. */
    for (int digits = as_float ? 6 : 15; digits <= 17; digits++) {
        snprintf(room->bytes, sizeof room->bytes, "%.*g", digits, number);
        if ((as_float ? strtof(room->bytes, NULL) : strtod(room->bytes, NULL)) == number)
            break;
    }
    leave_c_locale(own);
    return stw_literal(room->bytes);
}
