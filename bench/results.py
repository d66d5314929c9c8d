"""The outcome of a comparison, as JSON, as a table and as a chart."""

import json
import math
from dataclasses import asdict, dataclass
from statistics import geometric_mean, median
from xml.etree import ElementTree


@dataclass
class Row:
    """One workload's seconds in each round."""
    name: str
    group: str
    spoke: list[float]
    peer: list[float]

    def ratio(self) -> float:
        """Above 1, Spoke is faster."""
        return median(self.peer) / median(self.spoke)


@dataclass
class Comparison:
    peer: str
    device: str
    rows: list[Row]

    def means(self) -> dict[str, float]:
        """Overheads are too unlike one another to have one."""
        return {group: geometric_mean(row.ratio() for row in self.rows if row.group == group)
                for group in dict.fromkeys(row.group for row in self.rows) if group != "overheads"}

    def as_json(self) -> str:
        rows = [{**asdict(row), "ratio": row.ratio()} for row in self.rows]
        return json.dumps({**asdict(self), "rows": rows, "geometric_means": self.means()}, indent=2)

    def as_table(self) -> str:
        lines = [f"| Workload | Spoke, ms | {self.peer}, ms | Ratio | Over rounds |",
                 "|---|---:|---:|---:|---|"]
        for row in self.rows:
            ratios = [theirs / ours for theirs, ours in zip(row.peer, row.spoke)]
            lines.append(f"| `{row.name}` | {median(row.spoke) * 1e3:.4g} "
                         f"| {median(row.peer) * 1e3:.4g} | {row.ratio():.2f} "
                         f"| {min(ratios):.2f} to {max(ratios):.2f} |")
        lines += [f"| **{group}, geometric mean** | | | **{mean:.2f}** | |"
                  for group, mean in self.means().items()]
        return "\n".join(lines) + "\n"

    def as_chart(self) -> str:
        """Bars on a logarithmic scale, which grow to either side of 1."""
        rows = [row for row in self.rows if row.group != "overheads"] or self.rows
        width, top, row_height, left, right = 640, 56, 22, 170, 590
        logs = [math.log(row.ratio()) for row in rows]
        low, high = min(*logs, -0.1), max(*logs, 0.1)
        height = top + row_height * len(rows) + 12
        chart = ElementTree.Element("svg", {
            "xmlns": "http://www.w3.org/2000/svg", "viewBox": f"0 0 {width} {height}",
            "width": str(width), "font-family": "sans-serif", "font-size": "13"})

        def add(tag: str, text: str = "", **attributes: float | str) -> None:
            ElementTree.SubElement(chart, tag, {
                name.replace("_", "-"): value if isinstance(value, str) else f"{value:.1f}"
                for name, value in attributes.items()}).text = text

        def place(log: float) -> float:
            return left + (right - left) * (log - low) / (high - low)

        add("rect", width=width, height=height, fill="white")
        add("text", f"Spoke's speed as a multiple of {self.peer}", x=12, y=22, font_weight="bold")
        add("text", self.device, x=12, y=40, fill="#555")
        for index, (row, log) in enumerate(zip(rows, logs)):
            y = top + index * row_height
            start, end = sorted((place(0), place(log)))
            add("text", row.name, x=left - 16, y=y + 14, text_anchor="end")
            add("rect", x=start, y=y + 2, width=end - start, height=row_height - 6,
                fill="#2a7ab0" if log >= 0 else "#d0702a")
            add("text", f"{row.ratio():.2f}", x=end + 6, y=y + 14)
        add("line", x1=place(0), x2=place(0), y1=top - 4, y2=height - 8, stroke="black")
        return ElementTree.tostring(chart, encoding="unicode") + "\n"
