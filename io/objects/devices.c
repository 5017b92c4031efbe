/* ResourceSlices, DeviceClasses and DeviceTaintRules. */
#include "io/objects/devices.h"

#include "io/objects/amounts.h"
#include "io/objects/kinds.h"
#include "io/objects/selectors.h"

int64_t stw_device_quantity_of(stw_value value)
{
    stw_thousandths quantity = stw_quantity_of(value);

    if (quantity > STW_GREATEST_AMOUNT)
        stw_reject(value, "the quantity is too large: the limit is 2^62 thousandths, or about 4Pi");
    return stw_present(value) ? (int64_t)quantity : STW_NO_QUANTITY;
}

const stw_str *stw_decode_device_selectors(stw_decoder *decoder, stw_value list)
{
    stw_str *expressions = STW_SCRATCH(decoder, stw_str, stw_count_searched(list));
    size_t count = 0;

    STW_EACH_ITEM (selector, list) {
        stw_value cel = stw_get(selector, "cel");

        expressions[count++] = stw_present(cel) ? stw_label_text_of(decoder, stw_need(cel, "expression"))
                                                : stw_intern_text(decoder->interner, "");
    }
    return STW_INTERN_LIST(decoder->interner, expressions, count);
}

typedef struct {
    stw_attribute attribute;
    bool has_own_domain;
} written_attribute;

static int by_domain_and_name(const void *one_written, const void *other_written)
{
    const written_attribute *one = one_written, *other = other_written;
    int order = stw_compare_attributes(&one->attribute, &other->attribute);

    return order ? order : STW_ORDER(other->has_own_domain, one->has_own_domain);
}

static void read_attribute_value(stw_decoder *decoder, stw_value map, stw_attribute *attribute)
{
    stw_value text = stw_get(map, "string"), version = stw_get(map, "version");
    stw_value number = stw_get(map, "int"), truth = stw_get(map, "bool");

    if (stw_present(text) + stw_present(version) + stw_present(number) + stw_present(truth) > 1)
        stw_reject(map, "it may have only one of int, bool, string and version");
    if (stw_present(text) || stw_present(version)) {
        attribute->type = stw_present(text) ? STW_STRING_ATTRIBUTE : STW_VERSION_ATTRIBUTE;
        attribute->text = stw_label_text_of(decoder, stw_present(text) ? text : version);
    } else if (stw_present(number)) {
        attribute->type = STW_INT_ATTRIBUTE;
        attribute->number = stw_integer_of(number, 0, INT64_MIN, INT64_MAX);
    } else {
        attribute->type = stw_present(truth) ? STW_BOOL_ATTRIBUTE : STW_OTHER_ATTRIBUTE;
        attribute->number = stw_boolean_of(truth);
    }
}

static written_attribute attribute_of(stw_decoder *decoder, const stw_entry *entry, stw_str driver)
{
    stw_text name = stw_interned_text(entry->key), domain = stw_take_until(&name, '/');
    written_attribute written = {{.domain = driver, .name = entry->key}, .has_own_domain = name.bytes != NULL};

    if (written.has_own_domain) {
        written.attribute.domain = stw_intern(decoder->interner, domain.bytes, domain.size);
        written.attribute.name = stw_intern(decoder->interner, name.bytes, name.size);
    }
    read_attribute_value(decoder, entry->value, &written.attribute);
    return written;
}

/* Of a name that is written both with the driver's domain and without, the first counts, as it does in a constraint. */
static const stw_attribute *attributes_of(stw_decoder *decoder, stw_value map, stw_str driver)
{
    stw_entries entries = stw_collect_entries(decoder, map);
    written_attribute *written = STW_SCRATCH(decoder, written_attribute, entries.count);
    stw_attribute *attributes = STW_SCRATCH(decoder, stw_attribute, entries.count);
    size_t count = 0;

    for (size_t index = 0; index < entries.count; index++)
        written[index] = attribute_of(decoder, &entries.items[index], driver);
    stw_sort(written, entries.count, sizeof *written, by_domain_and_name);
    for (const written_attribute *each = written; each < written + entries.count; each++)
        if (!count || stw_compare_attributes(&attributes[count - 1], &each->attribute))
            attributes[count++] = each->attribute;
    return STW_INTERN_LIST(decoder->interner, attributes, count);
}

static int rising(const void *one, const void *other)
{
    return STW_ORDER(((const stw_valid_value *)one)->quantity, ((const stw_valid_value *)other)->quantity);
}

static const stw_valid_value *valid_values_of(stw_decoder *decoder, stw_value list)
{
    STW_LIST(stw_valid_value) values = {0};
    size_t count = 0;

    STW_EACH_ITEM (item, list) {
        if (!stw_present(item))
            stw_reject_type(item, "a quantity");
        STW_SCRATCH_PUSH(decoder, values, (stw_valid_value){stw_device_quantity_of(item)});
    }
    STW_SORT(values, rising);
    STW_EACH (value, values)
        if (!count || value->quantity != values.items[count - 1].quantity)
            values.items[count++] = *value;
    return STW_INTERN_LIST(decoder->interner, values.items, count);
}

static stw_device_capacity capacity_of(stw_decoder *decoder, const stw_entry *entry)
{
    stw_value policy = stw_get(entry->value, "requestPolicy"), range = stw_get(policy, "validRange");
    stw_device_capacity capacity = {.name = entry->key};

    capacity.quantity = stw_device_quantity_of(stw_need(entry->value, "value"));
    capacity.default_request = stw_device_quantity_of(stw_get(policy, "default"));
    capacity.valid_values = valid_values_of(decoder, stw_get(policy, "validValues"));
    capacity.min = stw_present(range) ? stw_device_quantity_of(stw_need(range, "min")) : STW_NO_QUANTITY;
    capacity.max = stw_device_quantity_of(stw_get(range, "max"));
    capacity.step = stw_device_quantity_of(stw_get(range, "step"));
    if (!capacity.step)
        stw_reject_type(stw_get(range, "step"), "a quantity above 0");
    return capacity;
}

static const stw_device_capacity *capacities_of(stw_decoder *decoder, stw_value map)
{
    stw_entries entries = stw_collect_entries(decoder, map);
    stw_device_capacity *capacities = STW_SCRATCH(decoder, stw_device_capacity, entries.count);

    for (size_t index = 0; index < entries.count; index++)
        capacities[index] = capacity_of(decoder, &entries.items[index]);
    return STW_INTERN_LIST(decoder->interner, capacities, entries.count);
}

/* `naming` is the field that gives each set's name. */
static const stw_device_counter *counters_of(stw_decoder *decoder, stw_value sets, const char *naming)
{
    STW_LIST(stw_device_counter) counters = {0};

    stw_refuse_repeated(sets, naming);
    STW_EACH_ITEM (set, sets) {
        stw_str name = stw_need_name(decoder, set, naming);
        stw_entries entries = stw_collect_entries(decoder, stw_get(set, "counters"));

        STW_EACH (entry, entries) {
            stw_device_counter counter = {name, entry->key, stw_device_quantity_of(stw_need(entry->value, "value"))};

            STW_SCRATCH_PUSH(decoder, counters, counter);
        }
    }
    STW_SORT(counters, stw_by_set_and_name);
    return STW_INTERN_LIST(decoder->interner, counters.items, counters.count);
}

/* Returns whether it keeps claims away. An effect that a later API server knows does not, but in a manifest it is more
 * likely a slip. */
static bool read_taint(stw_decoder *decoder, stw_value map, stw_taint *taint)
{
    stw_value effect = stw_need(map, "effect");
    stw_str value = stw_label_text_of(decoder, stw_get(map, "value"));

    taint->key = stw_need_name(decoder, map, "key");
    taint->value = stw_size(value) ? value : NULL;
    taint->added = stw_time_of(stw_get(map, "timeAdded"));
    taint->effect = stw_effect_of(effect);
    if (taint->effect == STW_NO_SCHEDULE || taint->effect == STW_NO_EXECUTE)
        return true;
    if (decoder->manifests_namespace && !stw_equals(effect, "None"))
        stw_reject_type(effect, "NoSchedule, NoExecute or None");
    return false;
}

static const stw_taint *taints_of(stw_decoder *decoder, stw_value list)
{
    stw_taint *taints = STW_SCRATCH(decoder, stw_taint, stw_count_items(list));
    size_t count = 0;

    STW_EACH_ITEM (item, list)
        count += read_taint(decoder, item, &taints[count]);
    return STW_INTERN_LIST(decoder->interner, taints, count);
}

static stw_device_access access_of(stw_decoder *decoder, const stw_fields *fields)
{
    stw_device_access access = {.node = stw_string_or(decoder, stw_field(fields, "nodeName"), NULL)};

    access.selector = stw_decode_node_selector(decoder, stw_field(fields, "nodeSelector"));
    access.all_nodes = stw_boolean_of(stw_field(fields, "allNodes"));
    if (stw_ways_of_access(&access) > 1)
        stw_reject(fields->map, "it may have only one of nodeName, nodeSelector and allNodes");
    return access;
}

static stw_device device_of(stw_decoder *decoder, stw_value item, stw_str driver, bool has_own_access)
{
    stw_value basic = stw_get(item, "basic"); /* v1beta1 has all but the name in there */
    stw_device device = {.name = stw_need_name(decoder, item, "name")};
    stw_fields fields;

    stw_index_fields(&fields, stw_present(basic) ? basic : item);
    device.attributes = attributes_of(decoder, stw_field(&fields, "attributes"), driver);
    device.capacities = capacities_of(decoder, stw_field(&fields, "capacity"));
    device.consumes = counters_of(decoder, stw_field(&fields, "consumesCounters"), "counterSet");
    device.taints = taints_of(decoder, stw_field(&fields, "taints"));
    device.access = access_of(decoder, &fields);
    if (!has_own_access && stw_ways_of_access(&device.access))
        stw_reject(fields.map, "a device may choose its nodes only under perDeviceNodeSelection");
    device.flags = stw_flag_if(stw_boolean_of(stw_field(&fields, "allowMultipleAllocations")), STW_DEVICE_IS_SHAREABLE);
    device.flags |= stw_flag_if(stw_boolean_of(stw_field(&fields, "bindsToNode")), STW_DEVICE_BINDS_TO_NODE);
    if (stw_has_items(stw_field(&fields, "bindingConditions")))
        device.flags |= STW_DEVICE_HAS_BINDING_CONDITIONS;
    return device;
}

void stw_decode_resource_slice(stw_decoder *decoder, const stw_object *object, void *row)
{
    stw_resource_slice *slice = row;
    stw_value spec = stw_need(object->whole.map, "spec"), pool = stw_need(spec, "pool");
    stw_value listed = stw_field(&object->spec, "devices");
    bool is_per_device = stw_boolean_of(stw_field(&object->spec, "perDeviceNodeSelection"));
    stw_device *devices = STW_SCRATCH(decoder, stw_device, stw_count_items(listed));
    size_t count = 0;

    slice->driver = stw_need_name(decoder, spec, "driver");
    slice->pool = stw_need_name(decoder, pool, "name");
    slice->generation = stw_integer_of(stw_get(pool, "generation"), 0, 0, INT64_MAX);
    slice->slice_count = stw_integer_of(stw_need(pool, "resourceSliceCount"), 0, 1, INT64_MAX);
    slice->access = access_of(decoder, &object->spec);
    if (is_per_device && stw_ways_of_access(&slice->access))
        stw_reject(spec, "with perDeviceNodeSelection it may have no nodeName, nodeSelector or allNodes");
    STW_EACH_ITEM (item, listed)
        devices[count++] = device_of(decoder, item, slice->driver, is_per_device);
    slice->devices = STW_INTERN_LIST(decoder->interner, devices, count);
    slice->counters = counters_of(decoder, stw_field(&object->spec, "sharedCounters"), "name");
}

void stw_decode_device_class(stw_decoder *decoder, const stw_object *object, void *row)
{
    stw_device_class *class = row;

    class->selectors = stw_decode_device_selectors(decoder, stw_field(&object->spec, "selectors"));
    class->extended_resource = stw_string_or(decoder, stw_field(&object->spec, "extendedResourceName"), NULL);
    class->created = stw_time_of(stw_field(&object->metadata, "creationTimestamp"));
}

void stw_decode_device_taint_rule(stw_decoder *decoder, const stw_object *object, void *row)
{
    stw_device_taint_rule *rule = row;
    stw_value spec = stw_need(object->whole.map, "spec"), selector = stw_get(spec, "deviceSelector");
    stw_taint taint;

    rule->driver = stw_string_or(decoder, stw_get(selector, "driver"), NULL);
    rule->pool = stw_string_or(decoder, stw_get(selector, "pool"), NULL);
    rule->device = stw_string_or(decoder, stw_get(selector, "device"), NULL);
    rule->selects_fewer =
        stw_present(stw_get(selector, "deviceClassName")) || stw_has_items(stw_get(selector, "selectors"));
    if (read_taint(decoder, stw_need(spec, "taint"), &taint) && stw_present(selector))
        rule->taints = stw_intern(decoder->interner, &taint, sizeof taint);
}
