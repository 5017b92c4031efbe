/* Doubles and their decimal text, whatever the locale of the program that we are part of. */
#pragma once

#include "io/bytes/text.h"

/* Reads an optional sign, digits with an optional point, and an optional exponent. The number is finite. */
bool stw_parse_decimal(stw_text text, double *number);

/* The fewest digits that give the number again, as a double or as a float. They are what its writer meant. */
stw_text stw_spell_real(double number, bool as_float, stw_spelling *room);
