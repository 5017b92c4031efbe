/* What stream.c offers beside read.h. */
#pragma once

#include "io/read/read.h"
#include "io/read/text.h"

/* Reads a descriptor to its end; or, if that is negative, the bytes. The input may be empty. */
void stw_read_whole(stw_reader *reader, const char *name, int descriptor, stw_text bytes);
