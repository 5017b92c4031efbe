#include "io/write/emitter.h"

#include <math.h>
#include <stdio.h>

void stw_emit_number(stw_emitter *emitter, double value)
{
    if (!isfinite(value)) {
        stw_emit_null(emitter);
        return;
    }
    if (value != emitter->last_number || !*emitter->last_digits)
        snprintf(emitter->last_digits, sizeof emitter->last_digits, "%.12g", value == 0 ? 0 : value); /* no "-0" */
    emitter->last_number = value;
    emitter->encoding->decimal(emitter, emitter->last_digits);
}

void stw_emit_time(stw_emitter *emitter, stw_time time)
{
    stw_time_text formatted = stw_format_time(time);

    stw_emit_text(emitter, formatted.text);
}

void stw_emit_names(stw_emitter *emitter, const stw_str *names, size_t count)
{
    stw_open_array(emitter, count);
    for (size_t index = 0; index < count; index++)
        stw_emit_name(emitter, names[index]);
    stw_close_array(emitter);
}

void stw_emit_texts(stw_emitter *emitter, const char *const *texts, size_t count)
{
    stw_open_array(emitter, count);
    for (size_t index = 0; index < count; index++)
        stw_emit_text(emitter, texts[index]);
    stw_close_array(emitter);
}
