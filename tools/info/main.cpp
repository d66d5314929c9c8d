// spoke-info: tells which devices there are, why a backend has none, and what a program holds.
#include "reports.hpp"

#include <getopt.h>
#include <iostream>

namespace {

using namespace spoke::info;

constexpr const char *usage =
    R"(Usage: spoke-info [--verbose] [--json] [--doctor | PROGRAM | --fill-cache PROGRAM...]

Lists the devices that SYCL programs see here, with a * before the default one.

  -v, --verbose     Adds each device's properties, or each kernel's symbol.
      --json        Writes JSON, with all of that.
      --doctor      Says what was tried for each backend and what to do, and runs a kernel on each device.
  PROGRAM           Lists the kernels in an executable, library or object file, and where they can run.
      --fill-cache  Has the drivers here build those kernels now, so that no run has to.

It exits with 1 when there is no device, a kernel fails, or PROGRAM cannot be read.
)";

struct request {
  int is_verbose = 0, wants_json = 0, wants_doctor = 0, fills_cache = 0;
  std::vector<std::string> programs;
};

int answer(const request &asked) {
  const json report = asked.fills_cache         ? fill_caches(asked.programs)
                      : !asked.programs.empty() ? describe_program(asked.programs.front())
                      : asked.wants_doctor      ? examine_backends()
                                                : describe_backends();
  if (asked.wants_json)
    std::cout << report.dump(2, ' ', false, json::error_handler_t::replace) << '\n';
  else if (asked.fills_cache)
    print_filling(report);
  else if (!asked.programs.empty())
    print_program(report, asked.is_verbose);
  else if (asked.wants_doctor)
    print_examination(report);
  else
    print_backends(report, asked.is_verbose);
  if (report.contains("error")) throw std::runtime_error(text_of(report["error"]));
  return 0;
}

} // namespace

int main(int count, char **arguments) {
  request asked;
  const option options[] = {{"verbose", no_argument, nullptr, 'v'},
                            {"help", no_argument, nullptr, 'h'},
                            {"json", no_argument, &asked.wants_json, 1},
                            {"doctor", no_argument, &asked.wants_doctor, 1},
                            {"fill-cache", no_argument, &asked.fills_cache, 1},
                            {}};
  bool is_wrong = false;
  for (int found = 0; (found = getopt_long(count, arguments, "vh", options, nullptr)) != -1;) {
    asked.is_verbose |= found == 'v';
    is_wrong |= found == '?';
    if (found == 'h') return std::cout << usage, 0;
  }
  asked.programs.assign(arguments + optind, arguments + count);
  is_wrong |= asked.fills_cache ? asked.programs.empty() || asked.wants_doctor
                                : asked.programs.size() + asked.wants_doctor > 1;
  if (is_wrong) return std::cerr << usage, 2;
  try {
    return answer(asked);
  } catch (const std::exception &error) {
    std::cout.flush();
    std::cerr << "spoke-info: " << error.what() << '\n';
    return 1;
  }
}
