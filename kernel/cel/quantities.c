/* Kubernetes keeps a quantity to a billionth, and we to a thousandth. What the difference could change is in doubt. */
#include "kernel/base/list.h"
#include "kernel/base/quantity.h"
#include "kernel/cel/library.h"

enum {
    LONGEST_QUANTITY = 64,
    MOST_EXPONENT_DIGITS = 3
};

/* From about 100Ti on, Kubernetes may keep a whole number as a decimal, and then denies that it is an integer. */
#define LEAST_DECIMAL INT64_C(100000000000000)

static stw_cel_value quantity_of(int64_t thousandths, stw_cel_precision precision)
{
    return (stw_cel_value){STW_CEL_QUANTITY, thousandths == INT64_MAX ? STW_CEL_ROUNDED : precision,
                           .number = thousandths};
}

/* The state does not say whether it has rounded a capacity, so any fraction may have been. */
stw_cel_value stw_cel_capacity(int64_t thousandths)
{
    return quantity_of(thousandths, thousandths % 1000 ? STW_CEL_ROUNDED : STW_CEL_PLAIN);
}

/* Of a quantity that is well formed. */
static stw_cel_precision precision_of(const char *text)
{
    const char *point = strchr(text, '.');
    size_t decimals = (point ? strspn(point + 1, "0123456789") : 0) + (strchr(text, 'm') ? 3 : 0);

    if (decimals > 3 || strpbrk(text, "un") || strchr(text + 1, '-'))
        return STW_CEL_ROUNDED;
    return decimals || point ? STW_CEL_EXACT : STW_CEL_PLAIN;
}

static bool has_long_exponent(const char *text)
{
    const char *exponent = strpbrk(text, "eE");

    return exponent && strlen(exponent) > strlen("e+") + MOST_EXPONENT_DIGITS;
}

/* Kubernetes reads some such texts as 0: "Mi", or a sign alone. */
static bool lacks_only_digits(const char *text)
{
    char mended[1 + LONGEST_QUANTITY + 1] = "0";
    const char *suffix = text + strspn(text, "+-.");
    stw_thousandths unused;

    memcpy(mended + 1, suffix, strlen(suffix) + 1);
    return *text && stw_parse_quantity(mended, strlen(mended), &unused) != STW_QUANTITY_MALFORMED;
}

STW_CEL_DEFINE(parse)
{
    stw_cel_value malformed = stw_cel_fault("a string is no quantity");
    stw_cel_value unusual = stw_cel_doubt("a quantity is negative, or oddly written");
    char text[LONGEST_QUANTITY + 1] = {0};
    size_t size = arguments[0].size;
    stw_thousandths read;

    if (size > LONGEST_QUANTITY)
        return unusual;
    memcpy(text, arguments[0].text, size);
    if (strcspn(text, " \t\n\v\f\r") < size)
        return malformed;

    stw_quantity_outcome outcome = stw_parse_quantity(text, size, &read);

    if (outcome == STW_QUANTITY_MALFORMED)
        return lacks_only_digits(text) ? unusual : malformed;
    if (outcome == STW_QUANTITY_NEGATIVE || has_long_exponent(text))
        return unusual;
    return quantity_of((int64_t)STW_MIN(read, (stw_thousandths)INT64_MAX), precision_of(text));
}

/* Rounding keeps the order of the quantities that it keeps apart. */
stw_cel_value stw_cel_quantity_order(stw_cel_value one, stw_cel_value other)
{
    if (one.number == other.number && (one.precision == STW_CEL_ROUNDED || other.precision == STW_CEL_ROUNDED))
        return stw_cel_doubt("it compares quantities that are too fine or too great");
    return stw_cel_int(STW_ORDER(one.number, other.number));
}

STW_CEL_DEFINE(as_integer)
{
    stw_cel_value quantity = arguments[0];

    if (quantity.number % 1000 && quantity.number != INT64_MAX)
        return stw_cel_fault("cannot convert value to integer");
    if (quantity.precision != STW_CEL_PLAIN || quantity.number / 1000 >= LEAST_DECIMAL)
        return stw_cel_doubt("whether a quantity is an integer depends on how it is written");
    return stw_cel_int(quantity.number / 1000);
}

STW_CEL_DEFINE(is_quantity)
{
    return stw_cel_succeeds(parse(run, arguments));
}

STW_CEL_DEFINE(is_integer)
{
    return stw_cel_succeeds(as_integer(run, arguments));
}

const stw_cel_overload stw_cel_quantities[] = {
    {"quantity", STW_CEL_FUNCTION, {STW_CEL_STRING}, STW_CEL_TYPE(QUANTITY), parse},
    {"isQuantity", STW_CEL_FUNCTION, {STW_CEL_STRING}, STW_CEL_TYPE(BOOL), is_quantity},
    {"asInteger", STW_CEL_METHOD, {STW_CEL_QUANTITY}, STW_CEL_TYPE(INT), as_integer},
    {"isInteger", STW_CEL_METHOD, {STW_CEL_QUANTITY}, STW_CEL_TYPE(BOOL), is_integer},
    {0},
};
