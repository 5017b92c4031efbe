#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    return size && (bytes[0] == '{' || bytes[0] == '[') ? fuzz(bytes, size) : 0;
}
