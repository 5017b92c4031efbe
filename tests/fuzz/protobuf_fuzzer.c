#include "io/syntax/protobuf_scan.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    stw_text input = {(const char *)bytes, size};
    char message[64];

    if (!stw_starts_envelope(input) && !stw_starts_frame(input))
        return 0;
    stw_word_refusal(bytes, size, message, sizeof message);
    return fuzz(bytes, size);
}
