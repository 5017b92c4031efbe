/* Which devices a request selects. Devices that no selector or constraint can tell apart are of one sort, and each
 * selector is judged once for each sort. */
#pragma once

#include "kernel/cel/cel.h"
#include "kernel/devices/inventory.h"

/* A device that a selector gives no verdict on, and why. */
typedef struct {
    stw_str selector;
    const char *why;
    stw_device_id device; /* STW_NONE if the selector cannot be read */
    bool is_beyond_us;    /* else it fails in Kubernetes too */
} stw_selector_fault;

/* The devices that pass a class's selectors and a request's, and are large enough. Held or tainted ones are among them.
 */
typedef struct {
    const uint8_t *verdicts;    /* by sort: a stw_cel_verdict, which is false for too small a device */
    stw_device_ids remote;      /* in the order of the search, with those that have a fault */
    const stw_node_set *faulty; /* the models that reach a device with a fault */
    stw_selector_fault fault;   /* the first; its selector is null if there is none */
    stw_str only_driver;        /* if each is a local device of this driver, and none is shareable */
    bool is_empty;
    bool has_accelerators;
    bool stays_on_node; /* each is in a pool that one node has to itself */

    /* The models that have some, and on which any free device of that driver would do. Null unless that is so on each
     * such template, and on nearly each such node. */
    const stw_node_set *even;
} stw_selection;

typedef struct {
    stw_node_index *index;
    const stw_inventory *inventory;
    uint32_t *sorts;         /* by device */
    stw_device_ids examples; /* by sort: its first device */
    stw_map selectors, selections, suppliers;
} stw_device_sorter;

stw_device_sorter stw_sort_devices(const stw_state *state, stw_node_index *index, const stw_inventory *inventory);

/* Equal requests share one. The request is one of the state's, or has no selector. */
const stw_selection *stw_select_devices(stw_device_sorter *sorter, const stw_device_class *class,
                                        const stw_device_request *request);

/* The models that may reach so many of the devices. */
const stw_node_set *stw_models_supplying(stw_device_sorter *sorter, const stw_selection *selection, int64_t count);

/* The verdict of one selector that a selection has been made with. */
stw_cel_verdict stw_verdict_on(const stw_device_sorter *sorter, stw_str selector, stw_device_id device);
