/* Host ports. Each protocol and port has a counter of all its users on a node, and one for each address. */
#include "kernel/filters/conflicts.h"

static const char any_user, by_address;

static uintptr_t port_key(stw_builder *builder, const stw_host_port *port)
{
    return STW_TOKEN(builder, port->protocol, port->port);
}

static uintptr_t address_key(stw_builder *builder, const stw_host_port *port, stw_str address)
{
    return STW_TOKEN(builder, port_key(builder, port), address);
}

static stw_traits prepare(stw_builder *builder, stw_class *class)
{
    STW_EACH_OF (port, class->shape->ports) {
        if (port->address) {
            stw_add_conflict(builder, class, &by_address, address_key(builder, port, port->address), NULL,
                             STW_PORT_IN_USE);
            stw_add_conflict(builder, class, &by_address, address_key(builder, port, NULL), NULL, STW_PORT_IN_USE);
        } else {
            stw_add_conflict(builder, class, &any_user, port_key(builder, port), NULL, STW_PORT_IN_USE);
        }
    }
    return class->shape->ports ? STW_ALL_TRAITS : STW_NEVER_REFUSES;
}

static void enlist(stw_builder *builder, stw_class *class)
{
    STW_EACH_OF (port, class->shape->ports) {
        stw_count_in(builder, class, &any_user, port_key(builder, port));
        stw_count_in(builder, class, &by_address, address_key(builder, port, port->address));
    }
}

static stw_refusal test(const stw_simulation *sim, const stw_class *class, stw_node_id node)
{
    return stw_first_conflict(sim, class, node, STW_NODE_PORTS);
}

const stw_filter stw_node_ports = {"NodePorts", .prepare = prepare, .enlist = enlist, .test = test,
                                   .same_on_model = stw_same_on_any_model};
