#pragma once
#include <stdio.h>
#include <stdlib.h>
#define TUNE(name, value)                                    \
    __extension__({                                          \
        static double v;                                     \
        static int k;                                        \
        if (!k) {                                            \
            v = getenv(name) ? atof(getenv(name)) : (value); \
            k = 1;                                           \
        }                                                    \
        v;                                                   \
    })
#define TRACE(...) (TUNE("TRACE", 0) ? fprintf(stderr, __VA_ARGS__) : 0)
