"""One run of cprim-bench, as its JSON has it."""
import json
import math
import re

# Peers that differ by platform go by one name here.
PEER = "peer"
PEER_NAMES = ("rocPRIM", "CUB", "Thrust")
# Where rocPRIM is too slow even for a prefix, the benchmark times its first few starts alone.
PEER_LOWER_BOUND = re.compile(r"rocPRIM's first \d+ starts")


class Case:
    def __init__(self, entry):
        self.name = str(entry["case"])
        self.bytes = int(entry["bytes"])
        self.us = float(entry["us"]["cprim"])
        self.others = {}  # microseconds, by name
        self.peer_name = None
        self.peer_is_scaled = bool(entry["scaled"])
        self.peer_takes_over = 0.0
        for name, us in entry["us"].items():
            if not 0 < us < math.inf:
                raise ValueError(f"{self.name} has a time of {us}")
            if PEER_LOWER_BOUND.fullmatch(name):
                self.peer_takes_over = us
            elif name in PEER_NAMES:
                self.peer_name = name
                self.others[PEER] = us
            elif name != "cprim":
                self.others[name] = us


class Run:
    def __init__(self, document):
        self.version = document["version"]
        self.commit = document.get("commit", "")
        self.platform = document["platform"]
        self.device = document["device"]
        self.runs = document["runs"]
        if document["wrong"] != 0:
            raise ValueError(f"{document['wrong']} of its answers were wrong")
        entries = document["results"]
        self.notes = list(dict.fromkeys(entry["note"] for entry in entries if "note" in entry))
        self.cases = {entry["case"]: Case(entry) for entry in entries if "note" not in entry}

    def matching(self, pattern):
        return [case for name, case in self.cases.items() if re.fullmatch(pattern, name)]


def read_check(document):
    """The slowest device of `cprim check --json`, as a case."""
    devices = document["devices"]
    if document["simulated"] or {device["verdict"] for device in devices} != {"pass"}:
        raise ValueError("it is not a check of GPUs that all passed")
    us = max(device["elapsed_ns"] for device in devices) / 1000
    return Case({"case": "cprim check", "bytes": 0, "us": {"cprim": us}, "scaled": []})


def read_json(path, interpret):
    try:
        with open(path, encoding="utf-8") as file:
            return interpret(json.load(file))
    except OSError as error:
        raise SystemExit(f"Cannot read {path}: {error.strerror}.") from None
    except KeyError as error:
        raise SystemExit(f"Cannot use {path}: it lacks {error}.") from None
    except (ValueError, TypeError, AttributeError) as error:
        raise SystemExit(f"Cannot use {path}: {error}.") from None
