"""reframe -c packaging/reframe -r -S num_tasks=8 -S modules=gatun"""

import json
from typing import Any

import reframe as rfm
import reframe.utility.sanity as sn
from reframe.core.builtins import run_before, sanity_function


@rfm.simple_test
class GatunCheck(rfm.RunOnlyRegressionTest):
    descr = "The nodes, their GPUs and the network are sound"
    valid_systems = ["*"]
    valid_prog_environs = ["*"]
    executable = "gatun"
    executable_opts = ["check", "--report", "check.json"]
    keep_files = ["check.json"]
    num_tasks = 2
    num_tasks_per_node = 1
    time_limit = "10m"

    def gatun_report(self) -> Any:
        with open(f"{self.stagedir}/check.json", encoding="utf-8") as file:
            return json.load(file)

    @sanity_function
    def is_sound(self) -> Any:
        sn.evaluate(sn.assert_true(sn.path_isfile("check.json"), "gatun check wrote no report"))
        report = self.gatun_report()
        problems = [
            f"{found['id']}: {found['evidence']}"
            for found in report["findings"]
            if found["severity"] != "note" and not found["ignored"]
        ]
        return sn.all(
            [
                sn.assert_eq(report["ranks"], self.num_tasks, "{0} of {1} tasks joined the job"),
                sn.assert_eq("; ".join(problems), "", "{0}"),
            ]
        )

    @run_before("performance")
    def log_the_slowest_of_each_rate(self) -> None:
        rates: dict[tuple[str, str], list[float]] = {}
        for node in self.gatun_report()["nodes"]:
            for check in node["checks"]:
                if check["unit"].endswith("/s") and check.get("value") is not None:
                    rates.setdefault((check["name"], check["unit"]), []).append(check["value"])
        self.perf_variables = {
            name: sn.make_performance_function(sn.min(values), unit) for (name, unit), values in rates.items()
        }
