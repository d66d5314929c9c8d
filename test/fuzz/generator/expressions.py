"""Expressions. None has a side effect, and all are defined for any operands."""

from .forms import Writer
from .scope import Scope
from .tree import Node, Role, converted

COMPARE = "?{< <= > >= == !=}"

# `T` is the type wanted, `U` an unsigned one that is not promoted, and `BITS` the width of T.
ARITHMETIC = (
    "T(U(@T) ?{+ - *} U(@T))", "T(U(@T) ?{+ -} U(@any))", "T(@T ?{& | ^} @T)", "T(~U(@T))",
    "T(@T >> @u32 % BITS)", "T(U(@T) << @u32 % BITS)", "T(@T >> ?{1 3 4 7})", "T(-U(@T))",
    "T(U(@T) << ?{1 2 5 7})", "T(@bool ? @T : @T)", "T(@any)", "T(std::?{min max}<T>(@T, @T))")

OF_FEATURE = {
    "signed": ("T(i32(@i16) ?{+ - *} @i16)", "T(i64(@i32) ?{+ - *} @i32)", "T(-i32(@i8))",
               "T(magnitude(@i32))"),
    "truth": ("T(@bool)", "T(-i32(@bool))", "T(@bool ? -1 : 0)", "T(@bool + @bool)"),
    "division": ("?{quotient modulo}(@T, @T)", "?{quotient modulo}(@T, T(@id))",
                 "?{quotient modulo}(@T, T(@uniform))", "?{quotient modulo}(T(@index), @T)",
                 "T(@T ?{/ %} ?{3 7 10 16 100})"),
    "builtins": ("T(sycl::?{popcount clz ctz}(@?{u8 u16 u32 u64}))", "T(sycl::rotate(@u32, @u32))",
                 "T(sycl::?{mul_hi add_sat sub_sat min max}(@i32, @i32))",
                 "T(sycl::?{mul_hi add_sat sub_sat rotate}(@u64, @u64))",
                 "T(sycl::?{mul_hi add_sat sub_sat}(@u8, @u8))", "T(__builtin_bswap32(@u32))",
                 "T(overflows(@i32, @i32))", "T(overflows(@u64, @u64))"),
    # No step of these rounds, so fusing changes nothing.
    "reals": ("T(i32(@real * @real ?{+ -} @real))", "T(i64(@real * 0.25f - @real))",
              "T(u32(sycl::fabs(@real * 1.5f)))", "T(i32(sycl::?{floor ceil trunc}(@real / 8)))",
              "T(i64(double(@i32) * @real))", f"T(@real {COMPARE} @real)"),
    "conversions": ("T(std::bit_cast<u32>(float(@any)))", "T(std::bit_cast<u64>(double(@any)))",
                    "T(i32(?{float double}(@bool ? -1 : 0) * 3))", "T(i64(double(@?{i32 u32})))",
                    "T(std::bit_cast<u32>(float(double(@i64))))", "T(u64(float(@u32)))"),
    "rounding": ("T(std::bit_cast<u32>(stored_products(float(@i16), float(@u16))))",
                 "T(std::bit_cast<u64>(stored_products(double(@i32), double(@u32))))"),
    "calls": ("T(scramble(@u32, @u32))", "T(pick_through_table(@u32, @u32))",
              "T(split(@u64).?{low high})"),
    "tables": ("T(digits[@index % 16])", "T(squares.of[@index % 3000])",
               "T(words_of_table[@index % 3][@u32 % 3])"),
    "linked_table": ("T(follow(states + @u32 % 3, @index % 5))",),
    "assumptions": ("T(std::assume_aligned<64>(in->words + @u32 % 64 * 16)[@u32 % 16])",),
}

# Addresses that are neighbours, spaced, reversed, clamped, wrapped, permuted or arbitrary.
INPUT_INDICES = (
    "i", "i + ?{1 2 17}", "i * ?{2 3 4 5 6} + ?{0 1}", "n - 1 - i", "i + @uniform % 64",
    "std::min<u32>(i + ?{1 5}, n - 1)", "std::max<i32>(i32(i) - ?{1 3}, 0)", "i ^ ?{1 3 16}",
    "(i + @uniform % 64) % n", "?{u8 u8 bool}(@index)", "128 + i8(@index)", "@index % 4096",
    "@index % 1000", "@uniform % 4096", "@u32 % 4096")

UNIFORMS = ("(@uniform ?{+ - * ^} @uniform)", "in->words[@uniform % 4096]",
            "(@uniform % ?{3 16 40})")

REALS = ("float(@?{i8 u8})", "float(@bool ? -1 : 0)", "float(@bool)", "(@bool ? @real : @real)",
         "sycl::?{fmin fmax}(@real, @real)", "(-@real)")


def bits_of(integer_type: str) -> int:
    return int(integer_type[1:])


def any_type(writer: Writer) -> str:
    types = ["u32", "u32", "u64"]
    types += ["i32", "i64"] * writer.has("signed") + ["u128", "i128"] * writer.has("int128")
    types += ["u8", "u16", "i8", "i16"] * writer.has("narrow")
    return writer.pick(types)


def literal(writer: Writer, of_type: str) -> Node:
    bits = min(bits_of(of_type), 64)
    edge = 1 << writer.pick([bits, bits, bits - 1, writer.dice.randrange(bits)])
    number = writer.pick([writer.dice.randrange(4), writer.dice.randrange(40), edge - 1, edge,
                          edge - writer.dice.randrange(16), writer.dice.getrandbits(bits)])
    number %= 1 << bits
    text = f"{number}u" if of_type == "u32" else f"{of_type}({number}u)"
    return Node(Role.INTEGER, text, label=of_type)


def typed(writer: Writer, form: str, of_type: str, scope: Scope, depth: int) -> Node:
    bits = bits_of(of_type)
    for word, meaning in (("BITS", str(bits)), ("T", of_type), ("U", f"u{max(bits, 32)}")):
        form = form.replace(word, meaning)
    return writer.fill(Role.INTEGER, form, scope, depth - 1, of_type)


def shaped(writer: Writer, scope: Scope) -> Node:
    """A straight line through the work-items, which may wrap, and steps or teeth cut from it."""
    of_type = writer.pick(["u32", "u32", "i32", "u64", "i64", "u8", "i8", "u16"])
    start = writer.pick(["@uniform", literal(writer, of_type).text, "0", "-U(@uniform % 40)"])
    form = writer.pick(["T(U(@id) + START)"] * 3 + [
        "T(START - U(@id))", "T(U(@id) * ?{2 3 4 8 16 17 65536} + START)"])
    line = typed(writer, form.replace("START", f"U({start})"), of_type, scope, 1)
    if not writer.has("wrapping") or writer.chance(0.2):
        return line
    cut = writer.pick([
        f"?{{quotient modulo}}($0, {literal(writer, of_type).text})",
        f"?{{quotient modulo}}($0, {of_type}(-u64(@uniform)))",
        f"?{{quotient modulo}}($0, {of_type}(@uniform))", f"{of_type}($0 ?{{/ %}} ?{{16 20 100}})",
        f"{of_type}($0 >> ?{{1 2 4 5 7}})", f"{of_type}($0 & ?{{3 7 15 31 255 -16 -32 60}})"])
    return writer.fill(Role.INTEGER, cut, scope, 0, of_type, blocks=[line])


def steps(writer: Writer, scope: Scope) -> Node:
    """A line that wraps within the first packs, cut where only a few of their lanes differ."""
    # The optimiser must not know that the divisor is large, or it compares instead.
    form = "?{quotient quotient modulo}(T(U(@id) - @uniform % 40), T(?{-U(p0) -U(p0) p2}))"
    return typed(writer, form, writer.pick(["u8", "u16", "u32", "u64", "i8", "i32"]), scope, 1)


def leaf(writer: Writer, of_type: str, scope: Scope, depth: int) -> Node:
    plain = [form for form in scope.values if "@" not in form and "[" not in form]
    loads = [form for form in scope.values if form not in plain]
    loads += [f"in->?{{words words bytes halves longs}}[{writer.pick(INPUT_INDICES)}]"] * 3
    # An index has holes of its own, so plain names must take over at some depth.
    if depth >= 0 and writer.chance(0.6) and writer.affords_load():
        form = writer.pick(loads)
    else:
        form = writer.pick_weighted([(5 * bool(plain), writer.pick(plain or [""])), (1.5, "@id"),
                                     (1, "@uniform"), (1.5, "")])
    if not form:
        return literal(writer, of_type)
    return writer.fill(Role.INTEGER, f"{of_type}({form})", scope, min(depth, 0) - 1, of_type)


def integer(writer: Writer, of_type: str, scope: Scope, depth: int) -> Node:
    if depth <= 0 or writer.chance(0.15):
        return leaf(writer, of_type, scope, depth)
    if writer.chance(0.25 if writer.has("wrapping") else 0.05):
        return converted(shaped(writer, scope), of_type)
    tables = [ARITHMETIC] * 2 + [forms for name, forms in OF_FEATURE.items() if writer.has(name)]
    return typed(writer, writer.pick(writer.pick(tables)), of_type, scope, depth)


def condition(writer: Writer, scope: Scope, depth: int) -> Node:
    compared = any_type(writer)
    form = writer.pick_weighted([
        (3, f"(@{compared} {COMPARE} @{compared})"), (2, "bool(@u32 & ?{1 2 5})"),
        (0.5, f"(@uniform {COMPARE} @uniform)"), (depth > 0, "(@bool ?{&& || != ==} @bool)"),
        (6 * writer.has("edges"), writer.pick([
            f"(u32(@id) {COMPARE} ?{{0u 1u 15u 16u 21u n-1 n/2 p1}})",
            f"(i32(u32(@id) * ?{{1 1 2 -1}} + @uniform) {COMPARE} i32(@uniform))",
            f"(u64(@id) + @uniform {COMPARE} @uniform)", f"(@index {COMPARE} @uniform)"]))])
    return writer.fill(Role.INTEGER, form, scope, depth - 1, "bool")


def uniform(writer: Writer, scope: Scope, depth: int) -> Node:
    if writer.chance(0.15):
        return literal(writer, "u32")
    form = writer.pick(UNIFORMS if depth > 0 and writer.chance(0.3) else scope.uniforms)
    return writer.fill(Role.INTEGER, form, scope, depth - 1, "u32")


def pointer(writer: Writer, forms: tuple[str, ...], scope: Scope, depth: int) -> Node:
    return writer.fill(Role.OTHER, writer.pick(forms), scope, min(depth, 1) - 1)


def fill_hole(writer: Writer, hole: str, scope: Scope, depth: int) -> Node:
    match hole:
        case "bool":
            return condition(writer, scope, depth)
        case "any":
            return integer(writer, any_type(writer), scope, depth)
        case "uniform":
            return uniform(writer, scope, depth)
        case "id":
            return Node(Role.OTHER, writer.pick(scope.ids))
        case "index":
            if writer.chance(0.6):
                return converted(shaped(writer, scope), "u32")
            return integer(writer, "u32", scope, min(depth, 0))
        case "steps":
            return steps(writer, scope)
        case "real":
            forms = REALS if depth > 0 else REALS[:2]
            return writer.fill(Role.OTHER, writer.pick(forms + scope.reals), scope, depth - 1)
        case "variable":
            return Node(Role.OTHER, writer.pick(scope.variables))
        case "view":
            return pointer(writer, scope.views, scope, depth)
        case "span":
            return pointer(writer, scope.spans, scope, depth)
    return integer(writer, hole, scope, depth)
