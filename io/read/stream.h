/* What stream.c offers beside read.h. */
#pragma once

#include "io/bytes/text.h"
#include "io/read/read.h"

/* Reads a descriptor to its end; or, if that is negative, the bytes. The input may be empty. */
void stw_read_whole(stw_reader *reader, const char *name, int descriptor, stw_text bytes);
