#include "io/write/gauges.h"

#include <math.h>

#include "io/write/text/printable.h"

static void put_label(stw_output *output, const char *key, const char *label)
{
    stw_print(output, "{%s=\"", key);
    for (const char *letter = stw_printable(output->arena, label); *letter; letter++) {
        if (*letter == '"' || *letter == '\\')
            stw_put_char(output, '\\');
        stw_put_char(output, *letter);
    }
    stw_put_text(output, "\"}");
}

void stw_put_sample(stw_gauge *gauge, const char *key, const char *label, double value)
{
    if (!isfinite(value))
        return;
    if (!gauge->is_announced)
        stw_print(gauge->output, "# HELP stowage_%s %s\n# TYPE stowage_%s gauge\n", gauge->name, gauge->help,
                  gauge->name);
    gauge->is_announced = true;
    stw_print(gauge->output, "stowage_%s", gauge->name);
    if (key)
        put_label(gauge->output, key, label);
    stw_print(gauge->output, " %.12g\n", value == 0 ? 0 : value);
}

void stw_put_gauge(stw_output *output, const char *name, const char *help, double value)
{
    stw_put_sample(&(stw_gauge){output, name, help, false}, NULL, NULL, value);
}
