"""Local memory, barriers and the group functions of nd_range kernels.

Memory that work-items share is written only between two barriers, with values computed before the
first. Everywhere else it may be read freely.
"""

from .forms import Writer
from .global_memory import retry_lock
from .objects import Frame, misalignment

BARRIER = "sycl::group_barrier(group);"


def between_barriers(write: str) -> str:
    return f"{{\nconst u32 value = @u32, place = @index;\n{BARRIER}\n{write}\n{BARRIER}\n}}"


def collectives(writer: Writer, team: str) -> list[str]:
    of_type = writer.pick(["u32", "u32", "u64", "u8", "u16", "i32", "i64", "i8"])
    operations = "minimum maximum bit_or bit_xor bit_and" + " plus plus" * (of_type[0] == "u")
    combine = "?{reduce_over_group inclusive_scan_over_group exclusive_scan_over_group}"
    size = f"{team}.get_local_linear_range()"
    return [
        f"sycl::group_barrier({team});",
        f"@variable = sycl::{combine}({team}, @{of_type}, sycl::?{{{operations}}}<{of_type}>());",
        f"total += sycl::{combine}({team}, @{of_type}, sycl::?{{{operations}}}<{of_type}>());",
        f"total += i32(sycl::{combine}({team}, @real, sycl::plus<float>()));",
        f"@variable = sycl::group_broadcast({team}, @{of_type}, u32(@uniform % {size}));",
        f"total += sycl::?{{any_of_group all_of_group none_of_group}}({team}, @bool);",
        f"total += sycl::joint_reduce({team}, in->words + 3, in->words + 4 + @uniform % 90, 1u, "
        "sycl::plus<u32>());"]


def shuffles(writer: Writer) -> list[str]:
    of_type = writer.pick(["u32", "u64", "u8", "i16"])
    lanes = "sub.get_local_linear_range()"
    return [f"@variable = sycl::select_from_group(sub, @{of_type}, @index % {lanes});"] + [
        f"{{\nconst u32 by = ?{{1 2 5 p0%8}};\n"
        f"const auto got = sycl::{name}(sub, @{of_type}, by);\n"
        f"if ((lane {operator} by) < {lanes}) @variable = got;\n}}"
        for name, operator in (("shift_group_left", "+"), ("shift_group_right", "-"),
                               ("permute_group_by_xor", "^"))]


# Each lane has a constant count, which is too large in those that skip the shift.
FIELDS_BY_LANE = (
    "{\nconst u32 count = lane % ?{2 2 4} * ?{16 32 32} + ?{3 5}, mask = ?{0 0 255};\n"
    "for (const i32 word : {i32(@u32), i32(in->words[i])})\n"
    "  total = total * 31 + u32(count < 32 ? word ?{>> >> <<} count : word & mask);\n}")


def add_sub_groups(frame: Frame) -> None:
    writer = frame.writer
    frame.declare("sub", "const auto # = it.get_sub_group();\n"
                  "if (i == 0) out->sub_group_width[0] = #.get_max_local_range()[0];",
                  values=["#.get_group_linear_id()", "#.get_local_linear_range()"])
    actions = writer.dice.sample(collectives(writer, "sub") + shuffles(writer), 5)
    actions += [retry_lock("sycl::any_of_group(sub, !done)")] * 2 * writer.has("locks")
    frame.declare("lane", "const u32 # = sub.get_local_linear_id();", ids=["#"] * 3,
                  sub_group_actions=actions, actions=[
                      "total += ?{quotient modulo}<?{u32 i32 u64 u16}>(@any, # - ?{0 0 1 15});"]
                  * 3 * writer.has("division") + [FIELDS_BY_LANE] * 2)


def add_local_memory(frame: Frame, outside: Frame) -> None:
    """The accessors are declared `outside` the kernel, and filled at its start."""
    writer, items = frame.writer, "l.local[0] * l.local[1] * l.local[2]"
    if writer.has("local"):
        outside.declare("shared", f"sycl::local_accessor<u32> #({items} + 3, h);")
        frame.declare(
            "shared", f"for (u32 k = local; k < size + 3; k += size) #[k] = @u32 + k;\n{BARRIER}",
            values=["#[@index % size]", "#[local + ?{0 1 3}]", "#[size - 1 - local]"],
            views=["&#[@index % size]"], group_actions=[
                between_barriers("#[?{local size-1-local (local+p0%size)%size}] = value;"),
                between_barriers("if (place % 3) #[local] += value;"),
                between_barriers("atomic(#[place % size]).?{fetch_add fetch_max}(value);"),
                f"for (u32 half = ?{{4 16 64}}; half > 0; half /= 2) {{\n{BARRIER}\n"
                "if (local < half && local + half < size) #[local] += #[local + half];\n"
                f"}}\n{BARRIER}"])
    if writer.has("own_local"):
        is_aligned = writer.has("aligned")
        own = "#[local].words" if is_aligned else "(&#[local * 4])"
        outside.declare("own", f"sycl::local_accessor<cache_line> #({items}, h);" if is_aligned
                        else f"sycl::local_accessor<u32> #({items} * 4, h);")
        address = misalignment(f"{own} + @index % 4", 128)
        frame.declare("own", f"for (u32 k = 0; k < 4; ++k) {own}[k] = @u32 + k;",
                      f"total += {own}[i % 4];", views=[own] * 2, spans=[own] * 2,
                      values=[f"{own}[@index % 4]"],
                      actions=[f"{own}[@index % 4] = @u32;"]
                      + [address] * 3 * is_aligned)
        if is_aligned:
            frame.summaries.append(misalignment("own[local].words + n % 4", 128))
    if writer.has("tiles"):
        outside.declare("tile", "sycl::local_accessor<u32, 2> #({8, l.tile_columns}, h);")
        each = "for (u32 k = local; k < 64; k += size) #[k / 8][k % 8]"
        product = ("for (u32 k = 0, row = @index % 8, column = @index % 8; k < 8; ++k)\n"
                   "  total += #[row][k] * #[k][column];")
        frame.declare("tile", f"{each} = @u32 + k;\n{BARRIER}", product,
                      values=["#[@index % 8][@index % 8]"], actions=[product],
                      group_actions=[between_barriers(f"{each} ^= value + place;")])


def add_group_features(frame: Frame, outside: Frame) -> None:
    writer = frame.writer
    if writer.has("sub_groups"):
        add_sub_groups(frame)
    add_local_memory(frame, outside)
    frame.scope = frame.scope.plus(
        group_actions=[BARRIER] * writer.has("barriers")
        + writer.dice.sample(collectives(writer, "group"), 3) * writer.has("collectives"))
