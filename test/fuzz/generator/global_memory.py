"""What work-item `i` of `n` may do to the outputs without a race."""

from .forms import Writer
from .scope import Scope

# Each counter sees one commutative operation, and nobody asks what it held.
ATOMICS = (
    "atomic(out->counters[?{0 1}]).?{fetch_add fetch_sub}(@u32);",
    "atomic(out->counters[@index % 8]).fetch_add(@u32);",
    "atomic(out->counters[8 + @index % 8]).fetch_max(@u32);",
    "atomic(out->counters[16 + @uniform % 8]).fetch_xor(@u32);",
    "atomic(out->counters[24 + @u32 % 8]).fetch_or(1u << @u32 % 32);",
    "atomic(out->long_counters[@?{uniform index} % 4]).fetch_add(@u64);",
    "atomic(out->real_counters[@?{uniform index} % 4]).fetch_add(float(@u32 % 3));")

OWN_ATOMICS = (
    "@variable = atomic(out->words[i]).?{exchange fetch_add fetch_min fetch_and}(@u32);",
    "{\nu32 expected = @u32 % 2;\n"
    "total += atomic(out->words[i]).compare_exchange_strong(expected, @u32);\n"
    "total += expected;\n}")

# The loops that CUDA runs several rounds of at once, some with loads that an earlier round feeds.
STREAMS = (
    "for (?{u32 i32 u64} k = i, end = n * (@uniform % 20); k < end; k += n)\n"
    "  total += in->words[k % 8192];",
    "for (?{u32 i32 u64} k = @id % 64, end = @uniform % 300, step = 1 + @uniform % 40; "
    "k ?{< <=} end; k += step)\n  total = total * 3 + in->?{words bytes}[k];",
    "for (i32 k = @index % 200, step = 5 + @uniform % 9; k ?{> >=} 0; k -= step)\n"
    "  total += in->halves[k];",
    "for (?{u32 i32 u64} k = i, end = n * (@uniform % 20); k < end; k += n)\n"
    "  out->columns[k] ?{+= ^= =} in->words[k % 8192];",
    "for (?{u32 i32 u64} k = i, end = n * (@uniform % 17), to = n * (@uniform % 4), "
    "from = n * (@uniform % 4); k < end; k += n)\n"
    "  out->columns[k + to] = out->columns[k + from] * 3 + u32(k);",
    "for (u32 k = 0, end = @u32 % 10, *row = out->rows + i * 12, *to = row + @u32 % 3; "
    "k < end; ++k)\n  to[k] = row[k + ?{0 1}] + k + 1;",
    "for (u64 k = 0, end = @u32 % 50; k < end; ++k) total += k * k;",
    "for (u32 k = 0, end = @?{uniform u32} % 20, from = @index % 99; k < end; ++k)\n"
    "  out->columns[i] ?{+= ^=} in->words[from + k];",
    "for (u32 k = 0, end = @uniform % 20; k < end; ++k) out->columns[k * n + i] += in->words[p0];")

# The members of structures, and columns whose stride only the launch knows.
RECORD_LOADS = (
    "total += in->?{words longs halves bytes}[i * ?{2 3 4} + ?{0 1 5}];",
    *(f"total += in->{array}[i * {size} + ?{{0 1}}] * 3 + in->{array}[i * {size} + {size - 1}];"
      for array in ("words", "longs", "halves", "bytes") for size in (2, 3, 4)),
    "{\nconst ?{u32 i32 u64} at = @id % 1024 * 3 + p0;\n"
    "total += (in->words[at + 2] ^ in->words[at]) * 5 + in->words[at + 1];\n}",
    "total += in->?{words longs halves bytes}[?{u32 i32 u64}(i) * ?{u32 i32 u64}(p0 % 7) + p0];",
    "total += in->?{words halves}[8000 + i32(i) * (i32(p0 % 5) - 4)];",
    "total += in->words[(u32(i) * (p0 % 3) + p2) % 8192];",
    "for (?{u32 i32 u64} k = 0, length = @uniform % 7; k < length; ++k)\n"
    "  total = total * 3 + in->?{words bytes}[i * length + k];")

# Accesses under tests of which the items share some, and counts that a GPU keeps with no branch.
GUARDED = (
    "total += @uniform % 3 ?{&& &} @id % 5 ? in->words[i + p0 % 9] : @?{uniform u32};",
    "if (i ?{< >} @uniform % 50 && @uniform & 1) out->columns[i] = in->words[i] + total;",
    "if (!(@uniform % 2 ?{|| |} @bool)) total += in->?{bytes longs}[i];",
    "for (u32 k = 0, end = @uniform % 6; k < end; ++k)\n"
    "  total = total * 3 + (k != p0 % 4 && i + k < n ? in->words[k * 64 + i] : ?{0 p1});",
    "{\nu32 ones = 0, others = 1;\nfor (u32 k = 0, end = @uniform % 12; k < end; ++k)\n"
    "  if (const u8 sort = in->bytes[i + k] % 5; sort == 1) ++ones;\n"
    "  else if (sort ?{== >} 2) others ?{+= ^=} k;\n"
    "  else if (sort == 0) ?{ones others} *= 3;\ntotal += ones * 64 + others;\n}")

# Which work-item gets which ticket is open, but each goes to just one.
TICKETS = (
    "if (@bool) out->tickets[atomic(out->ticket_counters[0]).fetch_add(1u)] += 1;",
    "if (@bool) out->tickets[0u - atomic(out->ticket_counters[0]).fetch_sub(1u)] += 1;")

# Nothing follows these, so a thread of the host may gather them.
LAST_SUMS = ("if (@bool) atomic(out->counters[@index % 8]).?{fetch_add fetch_sub}(@u32);",
             "atomic(out->long_counters[@?{uniform index} % 4]).?{fetch_add fetch_sub}(@u64);")

SHARED_LOADS = (
    "for (u32 a = 0, rounds = 1 + @uniform % 3; a < rounds; ++a)\n"
    "  for (u32 b = 0; b < 2 + p0 % 2; ++b)\n"
    "    for (u32 c = 0; c < p0 % 7; ++c)\n"
    "      total += in->words[a * 64 + b * 8 + c] * in->bytes[i + c] + in->?{words halves}[c];")


def retry_lock(while_waiting: str) -> str:
    """Nobody waits while holding the lock, so this ends on a device that runs lanes in step."""
    return (f"for (bool done = false; {while_waiting};)\n"
            "if (!done && lock_of(out->lock[0]).exchange(1) == 0) {\nout->lock[1] += u32(i) + 1;\n"
            "lock_of(out->lock[0]).store(0);\ndone = true;\n}")


def own_elements(writer: Writer) -> list[str]:
    """To be called once for a kernel, since the layouts that it chooses decide who owns what."""
    stride = writer.pick([2, 3, 4, 5, 8])
    permutation = writer.pick(["n - 1 - i", "(i + p0 % n) % n", "(i ^ 1) < n ? i ^ 1 : i"])
    elements = ["out->words[i]", f"out->permuted[{permutation}]", "out->bytes[i * 3 + ?{0 1 2}]",
                f"out->strided[i * {stride} + ?{{0 1 {stride - 1}}}]", "out->halves[i * 2 + 1]",
                f"out->strided[i * {stride} + @u32 % {stride}]",
                "out->columns[@?{uniform u32} % 20 * n + i]"]
    return writer.dice.sample(elements, 3 if writer.has("stores") else 1)


def records(writer: Writer) -> list[str]:
    """To be called once for a kernel, too."""
    size, length = writer.pick([2, 3, 4]), "(1 + p0 % 4)"
    members = [f"out->records[i * {size} + {member}]" for member in range(size)]
    writer.dice.shuffle(members)
    whole = "".join(f"{member} ?{{= = = +=}} value + {index};\n"
                    for index, member in enumerate(members))
    # A driver may compute members that are unlike each other in one vector.
    fields = "".join(f"{member} = i32(in->words[at + {index}]) ?{{&255 >>24 >>9 *77u}};\n"
                     for index, member in enumerate(members))
    stores = writer.pick([
        [f"{{\nconst u32 at = @index % 4096;\n{fields}}}"] * 2,
        [f"{{\nconst u32 value = @u32;\n{whole}}}"] * 2 + [f"{members[0]} = @u32;"],
        [f"out->records[i * {length} + @?{{uniform u32}} % {length}] ?{{= +=}} @u32;"]])
    return stores * 2 + writer.dice.sample(RECORD_LOADS, 5)


def with_atomics(writer: Writer, scope: Scope) -> Scope:
    return scope.plus(actions=writer.dice.sample(ATOMICS, 3) * writer.has("atomics"))


def with_own_elements(writer: Writer, scope: Scope, elements: list[str]) -> Scope:
    actions = [f"{element} ?{{= = += ^=}} @u32;" for element in elements]
    actions += OWN_ATOMICS * writer.has("atomics")
    actions += writer.dice.sample(STREAMS, 4) * writer.has("streams")
    actions += GUARDED * writer.has("guarded")
    actions += records(writer) if writer.has("records") else []
    return with_atomics(writer, scope).plus(values=elements[:1], actions=actions)


def with_own_row(scope: Scope) -> Scope:
    row = ["(out->rows + i * 12 + ?{0 3 8})"]
    return scope.plus(views=row, spans=row)
