/* Conflicts that exempt some pods, on a board. */
#pragma once

#include "kernel/scores/board.h"

/* Drops the candidates that such a conflict rules out. */
void stw_drop_unless_exempt(stw_board *board, const stw_conflict *conflict);
