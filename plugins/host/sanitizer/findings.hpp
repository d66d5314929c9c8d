// The errors that the host device finds in kernels. After one, the process does not exit with 0.
#pragma once

#include <string>

namespace spoke::host {

/// For one that is reported in another way.
void note_finding() noexcept;
/// Prints it on standard error.
void report_finding(const std::string &text);

/// Whether nothing of this kind has yet been found between these two places in the source.
bool is_new_finding(const void *kind, const char *place, const char *other_place);

} // namespace spoke::host
