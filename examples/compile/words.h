#include <stddef.h>

#ifdef __cplusplus
#include <string>
#include <vector>

/** Splits at spaces. Throws `std::invalid_argument` at anything that is not a letter. */
std::vector<std::string> parse(const char *text);

extern "C"
#endif
unsigned hash(const char *word, size_t length, const unsigned *seed);
