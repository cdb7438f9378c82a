"""Prints docs/reference.md, from what the program declares: write_reference.py KERNELCAM"""

import json
import re
import subprocess
import sys
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import Any

COMMANDS = ("", "process", "bench", "devices", "params", "doctor")


def ask(*arguments: str) -> str:
    return subprocess.run([sys.argv[1], *arguments], check=True, text=True, stdout=subprocess.PIPE).stdout


def print_table(heading: str, columns: list[str], rows: Iterable[list[str]]) -> None:
    print(f"\n{heading}\n")
    for row in [columns, ["---"] * len(columns), *rows]:
        print("|", " | ".join(cell.replace("|", "\\|") for cell in row), "|")


def options_in(help_text: str) -> Iterator[list[str]]:
    """Reads the layout of any CLI11: newer ones pad the short names and wrap the meanings."""
    unpadded = re.sub(r"^(  -\w,) +", r"\1", help_text, flags=re.MULTILINE)
    entry = r"^ {2,10}(\S.*?)(?: REQUIRED)?\s{2,}(\S.*(?:\n {11,}\S.*)*)"
    for name, meaning in re.findall(entry, unpadded, re.MULTILINE):
        if not name.startswith(("kernelcam", "-h,")):
            yield [f"`{name}`", " ".join(meaning.split())]


def describe(param: dict[str, Any]) -> list[str]:
    meaning = param["help"]
    if condition := param.get("applies_when"):
        meaning += f" Only while `{condition['key']}` is {' or '.join(condition['values'])}."
    default = json.dumps(param["default"]).strip('"').removesuffix(".0")
    unit = f" ({param['unit']})" if param["unit"] else ""
    return [f"`{param['key']}`", param["accepts"] + unit, f"`{default}`", meaning]


def main() -> None:
    declared = json.loads(ask("params", "--json"))
    print("# Reference\n\nEvery option, view and parameter. `./dev docs` writes this page from the program's own\n"
          "declarations. [The command line](command-line.md) explains how they work together.")

    print("\n## Commands")
    for command in COMMANDS:
        text = ask(*command.split(), "--help")
        summary = " ".join(re.split(r"\n(?:\n|Usage)", text)[0].split())
        print_table(f"### {f'kernelcam {command}'.strip()}\n\n{summary}", ["Option", "Meaning"], options_in(text))

    print_table("## Filters\n\nFor `--add NAME=FILTER`. The step takes the parameters that are listed under its\n"
                "filter's name below, as `NAME.KEY`. A motion step also takes those of each method, as in\n"
                "`NAME.mog2.history`.",
                ["Filter", "Group", "Does", "Views"],
                ([f"`{kind['name']}`", kind["group"], kind["help"], ", ".join(f"`{view}`" for view in kind["views"])]
                 for kind in declared["filters"]))

    print_table("## Views", ["View", "Group", "Shows"],
                ([f"`{view['name']}`", view["group"], view["help"]] for view in declared["views"]))

    print("\n## Parameters")
    for group, params in groupby(sorted(declared["params"], key=group_of), key=group_of):
        print_table(f"### {group}", ["Key", "Takes", "Default", "Meaning"], map(describe, params))
    for kind in declared["filters"]:
        if kind["name"] not in map(group_of, declared["params"]):
            print_table(f"### {kind['name']}, only as an added step", ["Key", "Takes", "Default", "Meaning"],
                        map(describe, kind["params"]))


def group_of(param: dict[str, Any]) -> str:
    return str(param["key"]).partition(".")[0]


if __name__ == "__main__":
    main()
