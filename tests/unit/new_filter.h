/* A filter for a test to fill in. It has the symbol of NodeDeclaredFeatures, so the linker puts it in that filter's row
 * of the table and leaves the real one out. */
#pragma once

#include "kernel/filters/filter.h"

stw_filter new_filter __asm__("stw_declared_features");

#define REFUSED STW_MISSING_FEATURE
