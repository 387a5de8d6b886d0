"""What the window tells the user without interrupting."""

from dataclasses import replace

from nnviz.analysis.diagnoses import Diagnosis, diagnose
from nnviz.analysis.document import Document, PlaybackTarget
from nnviz.analysis.figures import figure
from nnviz.app.edits import ChangeSettings
from nnviz.app.state import Notice, State, Tone
from nnviz.data.tables.source import Table
from nnviz.storage.keeping import lost_from, runs_of
from nnviz.training.race import MAX_STEPS
from nnviz.training.run import Run


def diagnosis_notice(found: Diagnosis) -> Notice:
    return Notice(found.message, offer=found.fix_title, accept=ChangeSettings(found.fix, restart=True))


def paused_if_due(state: State) -> State:
    """After training. A lesson tells of an ordinary ending in its own words."""
    if not (notice := pause_notice(state.document, state.playback_target)):
        return state
    if notice.tone is Tone.ROUTINE and state.open_lesson:
        return state.paused()
    return replace(state.paused(), notice=notice)


def first_notice(document: Document) -> Notice | None:
    """What a window that opens on this should say."""
    run = document.cursor.now
    if run.status == "diverged":
        return halt_notice(run)
    if restarted := lost_from(document.filed, runs_of(document)):
        epoch = restarted[0].whole.epoch
        return Notice(
            f"With these settings the run restarts from epoch 0. Its file keeps it as it was, at epoch {epoch:,}."
        )
    if isinstance(source := run.config.data, Table) and not (document.path or run.epoch or document.draft):
        more = " Columns, under Data, shows what was left out or filled in." * bool(source.reading().notes)
        return Notice(f"{source.name}: {source.reading().summary}{more}")
    return None


def pause_notice(document: Document, playback_target: PlaybackTarget) -> Notice | None:
    """Why playing should pause here, if it should."""
    if playback_target == PlaybackTarget.RACE:
        race = document.race
        more = "That is the limit." if race.position >= MAX_STEPS else "Play goes on from here."
        return Notice(f"Stopped at step {race.position:,}. {more}", tone=Tone.ROUTINE) if race.finished else None
    if playback_target == PlaybackTarget.COMPARISON and (comparison := document.comparison):
        more = "The runs can go no further." if comparison.exhausted else "Play goes on from here."
        if comparison.finished:
            return Notice(f"Stopped at epoch {comparison.position:,}. {more}", tone=Tone.ROUTINE)
        return None
    return None if document.cursor.in_past else halt_notice(document.cursor.now)


def halt_notice(run: Run) -> Notice | None:
    """Why training should pause here, if it should."""
    if run.halt == "diverged":
        return diagnosis_notice(diagnose(run)[0])
    if not run.latest.rate(run.epoch):
        text = f"Stopped at epoch {run.epoch:,}: the schedule has brought the learning rate down to 0."
        return Notice(text, offer="Go on at a constant rate", accept=ChangeSettings({"training.schedule": "constant"}))
    if run.halt == "loss":
        loss = figure(run.recorded_metrics.train_loss)
        return Notice(
            f"Stopped at epoch {run.epoch:,}: the training loss has fallen to {loss}. Play goes on from here.",
            tone=Tone.ROUTINE,
        )
    why = "as set" if run.latest.training.stop_epoch == run.epoch else "where the experiment ends"
    if run.halt:
        return Notice(f"Stopped at epoch {run.epoch:,}, {why}. Play goes on from here.", tone=Tone.ROUTINE)
    return None
