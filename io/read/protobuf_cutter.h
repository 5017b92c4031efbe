/* The cutter's part for protobuf. Every list is opened, since its size is no guide to that of its items. */
#pragma once

#include "io/read/cutter.h"

/* As stw_cut, where the window starts with an envelope or a frame, or lies within a list. Returns false for want of
 * bytes. */
bool stw_cut_protobuf(stw_cutter *cutter, stw_unwrapper *unwrapper, stw_piece *piece);
