# Records pytest and unittest, as the lines that src/engine/results/record.ts reads. Neither is imported for it.
import os
import sys

FOLDER = os.path.dirname(os.path.dirname(HERE))
running = []


def quietly(action, *values):
    """No fault of ours may change how a command ends."""
    try:
        return action(*values)
    except Exception:
        return None


def remove(variable, ours, separator):
    value = os.environ.get(variable, "")
    rest = value.replace(ours + separator, "").replace(separator + ours, "").replace(ours, "")
    if rest != value:
        os.environ[variable] = rest
        if not rest:
            del os.environ[variable]


class Record:
    def __init__(self, runner):
        import json
        import time

        # Tests get the user's own environment, so a runner that one of them starts is not recorded.
        remove("NODE_OPTIONS", "--require " + json.dumps(os.path.join(HERE, "node.cjs"), ensure_ascii=False), " ")
        remove("PYTHONPATH", HERE, os.pathsep)
        remove("PATH", os.path.join(FOLDER, "bin"), os.pathsep)
        name = "%d-%d-%d.run" % (time.time() * 1000, os.getpid(), id(self))
        self.dumps = json.dumps
        self.file = open(os.path.join(FOLDER, "runs", name), "ab", 0)
        self.note(runner=runner, folder=os.getcwd(), script=os.environ.get("npm_lifecycle_script"))
        running.append(self)

    def note(self, **line):
        line = {key: value[:1000] if key == "message" else value for key, value in line.items() if value is not None}
        quietly(lambda: self.file.write((self.dumps(line) + "\n").encode()))

    def end(self, exit_code):
        self.note(exitCode=exit_code)
        self.file.close()
        running.remove(self)


def last_line(text):
    return text.strip().rpartition("\n")[2]


class PytestPlugin:
    record = None

    def __init__(self):
        self.tests = {}
        self.finished = 0

    def pytest_sessionstart(self, session):
        options = session.config.option
        lists = ("collectonly", "showfixtures", "show_fixtures_per_test", "setuponly", "setupplan", "cacheshow")
        is_worker = hasattr(session.config, "workerinput")
        if not running and not is_worker and not any(getattr(options, option, False) for option in lists):
            self.session = session
            self.record = quietly(Record, "pytest")

    def pytest_collectreport(self, report):
        if self.record and not report.passed:
            quietly(self.take, report, report.failed)

    def pytest_runtest_logreport(self, report):
        if self.record:
            quietly(self.take, report, False)

    def pytest_runtest_logfinish(self):
        self.finished += 1

    def pytest_unconfigure(self, config):
        if self.record:
            quietly(self.end, config)

    def take(self, report, is_broken):
        """A test has a report for each phase, subtest and retry."""
        path, _, name = report.nodeid.partition("::")
        file = os.path.join(str(getattr(self.session.config, "rootpath", None) or self.session.config.rootdir), path)
        test = self.tests.setdefault(report.nodeid, {"file": file, "titles": [name], "outcome": "passed"})
        if test["outcome"] == "failed":
            return
        if report.failed:
            crash = getattr(report.longrepr, "reprcrash", None)
            message = crash.message if crash else last_line(str(report.longrepr))
            test.update(outcome="failed", message=message, isBroken=is_broken)
        elif report.skipped and not hasattr(report, "context"):
            test["outcome"] = "skipped"

    def end(self, config):
        session = self.session
        for test in self.tests.values():
            self.record.note(**test)
        status = int(session.exitstatus)
        coverage = config.pluginmanager.get_plugin("_cov")
        total, least = getattr(coverage, "cov_total", None), getattr(config.option, "cov_fail_under", None)
        least = least or getattr(getattr(coverage, "options", None), "cov_fail_under", None)
        is_uncovered = total is not None and bool(least) and total < least
        if is_uncovered or status not in (0, 1, 5):
            self.record.note(isIncomplete=True)
        self.record.note(unrun=session.testscollected - self.finished)
        self.record.end(0 if status == 5 else status)


def tap_pytest(module):
    create = module.PytestPluginManager.__init__

    def __init__(self, *values, **named):
        create(self, *values, **named)
        quietly(self.register, PytestPlugin(), "teamwork-results")

    module.PytestPluginManager.__init__ = __init__


def record_unittest(record, tests, result):
    failures, broken = {}, []
    for test, trace in result.errors + result.failures:
        # A subtest stands for its test.
        test = getattr(test, "test_case", test)
        failures.setdefault(test.id(), trace)
        if type(test).__name__ in ("_FailedTest", "_ErrorHolder"):
            broken.append(test.id())
            record.note(titles=[test.id().replace("unittest.loader._FailedTest.", "")], outcome="failed",
                        message=last_line(trace), isBroken=True)
    failures.update((test.id(), "Unexpected success") for test in result.unexpectedSuccesses)
    skipped = {test.id() for test, _ in result.skipped + result.expectedFailures}
    # What setUpClass or setUpModule skips is named after the class or module, in brackets.
    groups = tuple(name.partition("(")[2][:-1] + "." for name in skipped if name.startswith("setUp"))
    for name, file in tests:
        if name in failures and name not in broken:
            trace = failures[name]
            said = [line for line in trace.splitlines()[1:] if line[:1].strip()]
            record.note(file=file, titles=[name], outcome="failed", message=" ".join(said) or trace)
        elif name not in failures:
            is_skipped = name in skipped or name.startswith(groups)
            if is_skipped or not (result.shouldStop or broken):
                record.note(file=file, titles=[name], outcome="skipped" if is_skipped else "passed")
    if result.shouldStop:
        record.note(isIncomplete=True)


def tests_in(suite):
    """Asked before the run, as a suite lets go of each test that it has run."""
    if hasattr(suite, "id"):
        return [(suite.id(), getattr(sys.modules.get(type(suite).__module__), "__file__", None))]
    return [test for inner in suite for test in tests_in(inner)]


def tap_unittest(module):
    run = module.TextTestRunner.run

    def recorded_run(self, test):
        tests = None if running else quietly(tests_in, test)
        record = tests is not None and quietly(Record, "unittest")
        result = run(self, test)
        if record:
            quietly(record_unittest, record, tests, result)
            quietly(record.end, 0 if result.wasSuccessful() else 1)
        return result

    module.TextTestRunner.run = recorded_run


class Finder:
    """Taps a runner's module once something else has imported it."""

    taps = {"_pytest.config": tap_pytest, "unittest.runner": tap_unittest}

    def find_spec(self, name, path=None, target=None):
        tap = self.taps.pop(name, None)
        if tap is None:
            return None
        from importlib.util import find_spec

        spec = find_spec(name)
        if spec and type(spec.loader).__name__ == "SourceFileLoader":
            execute = spec.loader.exec_module

            def exec_module(module):
                execute(module)
                quietly(tap, module)

            spec.loader.exec_module = exec_module
        return spec


if sys.version_info >= (3, 6):
    sys.meta_path.insert(0, Finder())
