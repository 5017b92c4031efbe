/* The filters, run over a whole board at once. */
#pragma once

#include "kernel/scores/board.h"

/* Makes the open places that take a pod of the class the board's candidates. Returns how many were tested one by one,
 * since the columns could not tell. A search for devices counts as several. */
size_t stw_find_feasible(stw_board *board, const stw_class *class);
