/* From Kubernetes' protobuf to the tape that its JSON would give, less the fields that no decoder reads. */
#pragma once

#include "io/syntax/parser.h"

/* Parses the span's message; or, if it names none, a frame or an envelope. Strings are copied to the parser's
 * `rewritten`, beside their fields' names. A failure sets `fault_offset`. */
void stw_protobuf_parse(stw_parser *parser, stw_span span);
