/* The device's fields, and its maps, which are read in place. Finding a key is one step however many others there are,
 * so that a verdict depends only on the attributes that the expression names. */
#include "kernel/cel/library.h"

static const stw_cel_value nothing = {.kind = STW_CEL_NOTHING};

typedef struct {
    stw_cel_value domain, name;
} qualified_name;

static stw_cel_value string_of(stw_str text)
{
    return stw_cel_text(STW_CEL_STRING, text, stw_size(text));
}

static qualified_name name_of_capacity(const stw_cel_run *run, const stw_device_capacity *capacity)
{
    const char *start = capacity->name, *slash = strchr(start, '/');

    if (!slash)
        return (qualified_name){string_of(run->driver), string_of(start)};
    return (qualified_name){stw_cel_text(STW_CEL_STRING, start, (size_t)(slash - start)),
                            stw_cel_text(STW_CEL_STRING, slash + 1, strlen(slash + 1))};
}

static stw_cel_value value_of(const stw_attribute *attribute)
{
    switch (attribute->type) {
    case STW_INT_ATTRIBUTE:
        return stw_cel_int(attribute->number);
    case STW_BOOL_ATTRIBUTE:
        return stw_cel_bool(attribute->number);
    case STW_STRING_ATTRIBUTE:
        return string_of(attribute->text);
    case STW_VERSION_ATTRIBUTE:
        return stw_cel_version(attribute->text, stw_size(attribute->text));
    default:
        return stw_cel_doubt("it reads an attribute whose type is not modelled");
    }
}

static stw_cel_value find_attribute(const stw_cel_run *run, stw_cel_value domain, stw_cel_value name)
{
    STW_EACH_OF (each, run->device->attributes)
        if (stw_cel_same_text(string_of(each->name), name) && stw_cel_same_text(string_of(each->domain), domain))
            return value_of(each);
    return nothing;
}

static stw_cel_value find_capacity(const stw_cel_run *run, stw_cel_value domain, stw_cel_value name)
{
    stw_cel_value found = nothing;

    STW_EACH_OF (each, run->device->capacities) {
        qualified_name own = name_of_capacity(run, each);

        if (!stw_cel_same_text(own.name, name) || !stw_cel_same_text(own.domain, domain))
            continue;
        if (found.kind != STW_CEL_NOTHING && found.number != each->quantity)
            return stw_cel_doubt("a capacity is given twice, with and without its domain");
        found = stw_cel_capacity(each->quantity);
    }
    return found;
}

static stw_cel_value odd_key(void)
{
    return stw_cel_doubt("a key is no string");
}

/* Every domain is found, if only as an empty map. */
STW_CEL_DEFINE(find)
{
    stw_cel_value map = arguments[0], key = arguments[1];

    if (key.kind != STW_CEL_STRING)
        return odd_key();
    switch (map.kind) {
    case STW_CEL_ATTRIBUTE_DOMAINS:
        return stw_cel_text(STW_CEL_ATTRIBUTES, key.text, key.size);
    case STW_CEL_CAPACITY_DOMAINS:
        return stw_cel_text(STW_CEL_CAPACITIES, key.text, key.size);
    case STW_CEL_ATTRIBUTES:
        return find_attribute(run, map, key);
    default:
        return find_capacity(run, map, key);
    }
}

STW_CEL_DEFINE(get)
{
    stw_cel_value found = find(run, arguments), key = arguments[1];

    return found.kind == STW_CEL_NOTHING ? stw_cel_text(STW_CEL_MISSING_KEY, key.text, key.size) : found;
}

STW_CEL_DEFINE(has)
{
    return arguments[1].kind == STW_CEL_STRING ? stw_cel_bool(find(run, arguments).kind != STW_CEL_NOTHING) : odd_key();
}

STW_CEL_DEFINE(is_name_in)
{
    return has(run, (stw_cel_value[]){arguments[1], arguments[0]});
}

static bool is_among(stw_cel_run *run, stw_cel_value key, const stw_cel_value *keys, size_t count)
{
    for (size_t index = 0; index < count; index++)
        if (stw_cel_is_true(stw_cel_equal(run, key, keys[index])))
            return true;
    return false;
}

stw_cel_value stw_cel_keys(stw_cel_run *run, stw_cel_value map)
{
    const stw_device *device = run->device;
    bool of_attributes = map.kind == STW_CEL_ATTRIBUTE_DOMAINS || map.kind == STW_CEL_ATTRIBUTES;
    bool of_domains = map.kind == STW_CEL_ATTRIBUTE_DOMAINS || map.kind == STW_CEL_CAPACITY_DOMAINS;
    size_t most = of_attributes ? STW_LENGTH(device->attributes) : STW_LENGTH(device->capacities), count = 0;
    stw_cel_value *keys = stw_cel_take(run, most * sizeof *keys);

    if (!keys)
        return stw_cel_halted(run);
    for (size_t index = 0; index < most && !run->why_halted; index++) {
        qualified_name own = of_attributes ? (qualified_name){string_of(device->attributes[index].domain),
                                                              string_of(device->attributes[index].name)}
                                           : name_of_capacity(run, &device->capacities[index]);
        stw_cel_value key = of_domains ? own.domain : own.name;

        if ((of_domains || stw_cel_same_text(own.domain, map)) && !is_among(run, key, keys, count))
            keys[count++] = key;
    }
    return stw_cel_list(keys, count);
}

/* Unlike `has`, it sees only the domains that the device uses. */
STW_CEL_DEFINE(is_domain_in)
{
    stw_cel_value keys = stw_cel_keys(run, arguments[1]);

    if (arguments[0].kind != STW_CEL_STRING)
        return odd_key();
    return stw_cel_is_value(keys) ? stw_cel_bool(is_among(run, arguments[0], keys.items, keys.size)) : keys;
}

STW_CEL_DEFINE(count_keys)
{
    stw_cel_value keys = stw_cel_keys(run, arguments[0]);

    return stw_cel_is_value(keys) ? stw_cel_int(keys.size) : keys;
}

STW_CEL_DEFINE(driver)
{
    (void)arguments;
    return string_of(run->driver);
}

STW_CEL_DEFINE(is_shareable)
{
    (void)arguments;
    return stw_cel_bool(run->device->flags & STW_DEVICE_IS_SHAREABLE);
}

STW_CEL_DEFINE(attributes)
{
    (void)arguments;
    return (stw_cel_value){.kind = STW_CEL_ATTRIBUTE_DOMAINS};
}

STW_CEL_DEFINE(capacities)
{
    (void)arguments;
    return (stw_cel_value){.kind = STW_CEL_CAPACITY_DOMAINS};
}

// clang-format off
#define MAP(kind, value, is_in)                                                           \
    {"[]", STW_CEL_FUNCTION, {kind, STW_CEL_KEY}, STW_CEL_TYPE(value), get},               \
    {"[?]", STW_CEL_FUNCTION, {kind, STW_CEL_KEY}, STW_CEL_TYPE_OF(OPTIONAL, value), find}, \
    {"has()", STW_CEL_FUNCTION, {kind, STW_CEL_KEY}, STW_CEL_TYPE(BOOL), has},             \
    {"in", STW_CEL_FUNCTION, {STW_CEL_KEY, kind}, STW_CEL_TYPE(BOOL), is_in},              \
    {"size", STW_CEL_FUNCTION | STW_CEL_METHOD, {kind}, STW_CEL_TYPE(INT), count_keys}
// clang-format on

const stw_cel_overload stw_cel_maps[] = {
    {".driver", STW_CEL_FUNCTION, {STW_CEL_DEVICE}, STW_CEL_TYPE(STRING), driver},
    {".allowMultipleAllocations", STW_CEL_FUNCTION, {STW_CEL_DEVICE}, STW_CEL_TYPE(BOOL), is_shareable},
    {".attributes", STW_CEL_FUNCTION, {STW_CEL_DEVICE}, STW_CEL_TYPE(ATTRIBUTE_DOMAINS), attributes},
    {".capacity", STW_CEL_FUNCTION, {STW_CEL_DEVICE}, STW_CEL_TYPE(CAPACITY_DOMAINS), capacities},
    MAP(STW_CEL_ATTRIBUTE_DOMAINS, ATTRIBUTES, is_domain_in),
    MAP(STW_CEL_CAPACITY_DOMAINS, CAPACITIES, is_domain_in),
    MAP(STW_CEL_ATTRIBUTES, DYNAMIC, is_name_in),
    MAP(STW_CEL_CAPACITIES, QUANTITY, is_name_in),
    {0},
};
