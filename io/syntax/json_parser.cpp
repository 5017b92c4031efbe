#include "io/syntax/json_parser.h"

#include <algorithm>
#include <new>

#include <simdjson.h>

#include "io/bytes/text.h"
#include "io/syntax/tape.h"

static_assert(STW_PADDING >= simdjson::SIMDJSON_PADDING, "simdjson reads past the text");

struct stw_json_parser {
    simdjson::dom::parser dom;
};

/* simdjson chooses its implementation on first use, and allocates there where nothing can catch a failure. At load time
 * memory is not yet short. */
__attribute__((constructor)) static void choose_implementation()
{
    simdjson::get_active_implementation()->name();
}

stw_json_result stw_json_parse(stw_json_parser **parser, const char *text, size_t size)
{
    constexpr size_t least_capacity = size_t{64} << 10;

    if (!*parser)
        *parser = new (std::nothrow) stw_json_parser;
    if (!*parser)
        return {};

    simdjson::dom::parser &dom = (*parser)->dom;
    simdjson::error_code error = simdjson::SUCCESS;

    if (size > dom.capacity() || !dom.capacity())
        error = dom.allocate(std::max(size, least_capacity), STW_DEEPEST_NESTING + 1);
    if (!error)
        error = dom.parse(text, size, false).error();
    if (error == simdjson::MEMALLOC)
        return {};
    if (error)
        return {nullptr, nullptr, simdjson::error_message(error)};
    return {dom.doc.tape.get(), reinterpret_cast<const char *>(dom.doc.string_buf.get()), nullptr};
}

void stw_json_parser_destroy(stw_json_parser *parser)
{
    delete parser;
}
