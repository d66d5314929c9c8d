"""Plain loops along a work-item's own line, which a compiler may vectorise within that item.

The counter `k` stays below 40. What else the rounds use is computed before them.
"""

from .forms import Writer
from .scope import Scope
from .tree import Node, Role, block

COUNTER = "?{u32 i32 u64 i64 u16}"

# The first child is the body.
LOOPS = (
    *[f"for ({COUNTER} k = ?{{0 0 1 3}}; k < length; ++k) {{\n$0\n}}"] * 4,
    f"for ({COUNTER} k = length; k-- > 0;) {{\n$0\n}}",
    "for (?{i32 i64} k = length; k ?{> >=} 0; --k) {\n$0\n}",
    f"for ({COUNTER} k = 0; k ?{{< <=}} length; k += ?{{2 3 1+given%4}}) {{\n$0\n}}",
    f"{COUNTER} k = 0;\ndo {{\n$0\n}} while (++k < length);",
    f"{COUNTER} k = 0;\nfor (;; ++k) {{\n$0\nif (k >= length) break;\n}}\nlast += k;",
    "for (u32 *at = line; at != line + length; ++at) {\nconst u64 k = at - line;\n$0\n}")

VALUES = ("u32(k)", "u32(k) * u32(k)", "(u32(k) ^ given)", "(u32(k) << given % 32)", "line[k]",
          "from[k]", "from[k]", "from[39 - k]", "from[k * ?{2 3}]", "bytes[k]", "given", "second")

TESTS = ("VALUE & ?{1 2}", "VALUE ?{< > ==} given", "given & 1", "k ?{< == >} given % 40")

STORES = (
    *["line[k] ?{= = +=} VALUE;"] * 3, "if (TEST) line[k] = VALUE;", "line[39 - k] = VALUE;",
    "line[k + ?{1 2 3 8}] = line[k] + VALUE;", "line[k] = line[k + ?{1 2 8}];",
    "line[k + given % 8] += VALUE;", "line[k * (given % 2)] += VALUE;",
    "line[VALUE % 16] += 1;", "line[47] ?{= +=} VALUE;", "if (TEST) line[kept++] = VALUE;")

RESULTS = (
    "sum ?{+= -= ^= |= *=} VALUE;", "if (TEST) sum += VALUE;", "sum = sum * 3 + VALUE;",
    "small += VALUE;", "real += float(VALUE % 256);", "kept += bool(TEST);",
    "best = std::?{min max}<i32>(best, VALUE);", "found ?{|= &=} bool(TEST);",
    "if (i32(from[k]) ?{< <= > >=} best) best = from[k], last = k;",
    "last = VALUE;", "last = sum + VALUE;", "if (TEST) last = VALUE;",
    "sum += last;\nlast = VALUE;", "second += ?{3 given};", "if (TEST) break;",
    "if (TEST) {\nlast = k;\nbreak;\n}")

AROUND = """{
u32 *const line = out->lines + i * 48, given = @?{uniform u32};
const u32 *const from = in->words + @?{uniform index} % 4096;
const u8 *const bytes = in->bytes + i;
const ?{u32 i32} length = @?{uniform id index} % ?{5 20 40};
?{u32 u64} sum = 1, last = 7;
u32 second = 2, kept = 0;
?{u8 i8 u16} small = 0;
i32 best = 5;
float real = 0;
bool found = ?{false true};
LOOP
total = total * 31 + sum + last * 3 + second * 5 + kept * 7 + small + best + u32(real) + found;
}"""


def spelled_out(writer: Writer, form: str) -> str:
    return form.replace("TEST", writer.pick(TESTS)).replace("VALUE", writer.pick(VALUES))


def sweep(writer: Writer, scope: Scope) -> Node:
    # Each stands once, which keeps `kept` within the line.
    forms = writer.dice.sample(STORES, writer.pick([0, 1, 1]))
    forms += writer.dice.sample([form for form in RESULTS if "kept" not in form or not forms],
                                writer.pick([1, 1, 2]))
    writer.dice.shuffle(forms)
    body = block(*(writer.statement(spelled_out(writer, form), scope) for form in forms))
    return writer.fill(Role.STATEMENT, AROUND.replace("LOOP", writer.pick(LOOPS)), scope, 0,
                       blocks=[body])
