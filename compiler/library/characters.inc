// <cctype>, in the "C" locale.

namespace spoke::library {
inline bool is_within(int character, int first, int last) {
  return character >= first && character <= last;
}
} // namespace spoke::library

extern "C" {

int isdigit(int c) noexcept { return spoke::library::is_within(c, '0', '9'); }
int islower(int c) noexcept { return spoke::library::is_within(c, 'a', 'z'); }
int isupper(int c) noexcept { return spoke::library::is_within(c, 'A', 'Z'); }
int isprint(int c) noexcept { return spoke::library::is_within(c, ' ', '~'); }
int iscntrl(int c) noexcept { return spoke::library::is_within(c, 0, 127) && !isprint(c); }
int isspace(int c) noexcept { return c == ' ' || spoke::library::is_within(c, '\t', '\r'); }
int isblank(int c) noexcept { return c == ' ' || c == '\t'; }
int isalpha(int c) noexcept { return islower(c) || isupper(c); }
int isalnum(int c) noexcept { return isalpha(c) || isdigit(c); }
int isgraph(int c) noexcept { return isprint(c) && c != ' '; }
int ispunct(int c) noexcept { return isgraph(c) && !isalnum(c); }
int tolower(int c) noexcept { return isupper(c) ? c - 'A' + 'a' : c; }
int toupper(int c) noexcept { return islower(c) ? c - 'a' + 'A' : c; }
int isxdigit(int c) noexcept {
  return isdigit(c) || spoke::library::is_within(tolower(c), 'a', 'f');
}
}
