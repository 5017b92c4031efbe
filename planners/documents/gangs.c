#include "planners/documents/gangs.h"

#define NAME(constant, name) name,

const char *stw_gang_stop_name(stw_gang_stop stop)
{
    static const char *const names[] = {STW_GANG_STOPS(NAME)};

    return names[stop];
}

const char *stw_gang_source_name(stw_gang_source source)
{
    static const char *const names[STW_GANG_SOURCE_COUNT] = {[STW_VOLCANO_GANG] = "Volcano",
                                                             [STW_COSCHEDULING_GANG] = "Coscheduling",
                                                             [STW_KUBERNETES_GANG] = "Kubernetes",
                                                             [STW_PROVISIONING_GANG] = "ProvisioningRequest"};

    return names[source];
}
