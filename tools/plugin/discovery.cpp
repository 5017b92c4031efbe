#include "discovery.h"

#include <cstring>
#include <string>

#include <simdjson.h>

namespace
{

using simdjson::dom::element;

template <typename Collect> char *words_in(const char *json, size_t size, const char *list, Collect collect)
try {
    simdjson::dom::parser parser;
    std::string words = " ";
    element items = parser.parse(simdjson::padded_string(json, size))[list];

    if (!items.is_null())
        for (element item : items.get_array())
            collect(item, words);
    return strdup(words.c_str());
} catch (const std::exception &) {
    return nullptr;
}

void add(std::string &words, std::string_view word)
{
    words.append(word).append(" ");
}

} // namespace

char *versions_in(const char *json, size_t size)
{
    return words_in(json, size, "groups", [](element group, std::string &words) {
        for (element version : group["versions"].get_array())
            add(words, version["groupVersion"]);
    });
}

char *resources_in(const char *json, size_t size)
{
    return words_in(json, size, "resources",
                    [](element resource, std::string &words) { add(words, resource["name"]); });
}
