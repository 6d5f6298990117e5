"""`tempter audit`. It does without the shared options, which would load the solvers' interface."""

from collections import Counter
from pathlib import Path

import click

from tempter.audit import Refused
from tempter.audit.certificates import Accepted, Audited, audit, read_index
from tempter.audit.files import Record
from tempter.audit.format import puzzle_record
from tempter.cli.console import Exit, note, say, write_json

_CODES = {"accepted": Exit.OK, "refused": Exit.WRONG, "undecided": Exit.INCONCLUSIVE}


@click.command("audit")
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object a line.")
def command(folder: Path, as_json: bool) -> Exit:
    """Check the certificates that `tempter prove` wrote into FOLDER, with no search and no solver.

    Exits 1 if any is bad, and 4 if all are good but some cases have none.

    \b
    Example:
      tempter audit certificates
    """
    try:
        index = read_index(folder)
    except Refused as refusal:
        _print(_as_record(None, refusal), as_json)
        return Exit.WRONG
    verdicts = Counter[str]()
    for case, verdict in enumerate(audit(folder, index), 1):
        record = _as_record(case, verdict)
        _print(record, as_json)
        verdicts[record["verdict"]] += 1
    note(", ".join(f"{verdicts[name]:,} {name}" for name in _CODES))
    codes = [_CODES[name] for name in verdicts]
    if not index.complete:
        note("the set is incomplete: prove was stopped before the end of its input")
        codes.append(Exit.INCONCLUSIVE)
    return Exit.worst(codes)


def _as_record(case: int | None, verdict: Audited) -> Record:
    if not isinstance(verdict, Accepted):
        name = "undecided" if verdict is None else "refused"
        return {"case": case, "verdict": name, "detail": str(verdict or "prove found no answer")}
    return {
        "case": case,
        "verdict": "accepted",
        "detail": verdict.sentence,
        "answer": verdict.certificate.answer,
        "evidence": verdict.certificate.evidence,
        "puzzle": puzzle_record(verdict.certificate.puzzle),
    }


def _print(record: Record, as_json: bool) -> None:
    if as_json:
        write_json(record)
        return
    where = f"case {record['case']}: " if record["case"] else ""
    # On one line, so that a certificate's own text cannot pass for another verdict.
    detail = record["detail"].replace("\n", "\\n")
    say(f"{where}{record.get('answer', record['verdict'])}: {detail}")
