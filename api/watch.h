/* `watch`: reading that goes on, with an answer each time that it settles. */
#pragma once

#include "api/session.h"

/* Reads the invocation's inputs until they end, or until the console says to stop. */
void stw_watch(stw_session *session, const stw_question *question, const stw_console *console);
