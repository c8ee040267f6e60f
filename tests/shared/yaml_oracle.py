"""Print each remark of a YAML file as PyYAML reads it, in a form that jq can give too."""

import json
import sys

import yaml


def place(mapping):
    at = mapping.get("DebugLoc")
    return at and [at["File"], int(at["Line"]), int(at["Column"])]


with open(sys.argv[1], "rb") as file:
    for record in yaml.load_all(file, yaml.CBaseLoader):
        arguments = [[key, value, place(argument)] for argument in record.get("Args", [])
                     for key, value in argument.items() if key != "DebugLoc"]
        print(json.dumps([record["Pass"], record["Name"], record["Function"], place(record),
                          record.get("Hotness"), arguments],
                         separators=(",", ":"), ensure_ascii=False))
