// Numbers a lambda by where it is written. Clang counts them, so one under an #ifdef would change
// the names of the later ones. Preprocessed text has other positions, so it states the numbers:
//
//   [=] { ... }    ->    [/*spoke:481516*/=] { ... }
#pragma once

#include <clang/Basic/SourceLocation.h>

#include <string>

namespace spoke::compiler {

/// `bracket` is the lambda's first token. The number is never 0.
unsigned number_of_lambda(const clang::SourceManager &sources, clang::SourceLocation bracket);

/// The comment that follows the bracket in preprocessed text.
std::string lambda_mark(const clang::SourceManager &sources, clang::SourceLocation bracket);

} // namespace spoke::compiler
