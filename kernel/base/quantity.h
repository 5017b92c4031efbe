/* Kubernetes' quantities, read exactly. */
#pragma once

#include <stddef.h>

/* Thousandths of a unit. Those of 1Ei need more than 64 bits. */
__extension__ typedef unsigned __int128 stw_thousandths;

/* Greater quantities are read as this one, which is far past any amount that we keep and safe to add up. */
#define STW_HUGE_QUANTITY ((stw_thousandths)1 << 90)

typedef enum {
    STW_QUANTITY_READ,
    STW_QUANTITY_MALFORMED,
    STW_QUANTITY_NEGATIVE
} stw_quantity_outcome;

/* Reads text such as "100m", "1.5Gi" or "2e3", rounding up to a thousandth. */
stw_quantity_outcome stw_parse_quantity(const char *text, size_t length, stw_thousandths *quantity);

/* Rounds up to whole units. */
static inline stw_thousandths stw_whole_units(stw_thousandths quantity)
{
    return (quantity + 999) / 1000;
}
