#include "io/write/diff_document.h"

void stw_write_diff(stw_document *document, const stw_diff *diff)
{
    stw_emitter *emitter = stw_open_document(document, "Diff", 2);

    stw_emit_boolean(stw_key(emitter, "changed"), diff->list.count > 0);
    stw_open_array(stw_key(emitter, "changes"), diff->list.count);
    STW_EACH (each, diff->list) {
        stw_open_map(emitter, 4);
        stw_emit_text(stw_key(emitter, "topic"), each->topic);
        stw_emit_text(stw_key(emitter, "subject"), each->subject);
        stw_emit_text(stw_key(emitter, "before"), each->before);
        stw_emit_text(stw_key(emitter, "after"), each->after);
        stw_close_map(emitter);
    }
    stw_close_array(emitter);
    stw_close_document(document, &diff->warnings);
}
