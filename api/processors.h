#pragma once

/* How many processors this process can keep busy: those that it may run on, within its container's CPU limit. */
int stw_available_processors(void);
