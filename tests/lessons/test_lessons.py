"""The course, the claims' language, and what a teacher's file may hold."""

import math

import numpy as np
import pytest

from nnviz.analysis.document import Document, PlaybackTarget
from nnviz.analysis.view_state import ViewStates
from nnviz.app.opening import pasted
from nnviz.app.rules import applied
from nnviz.app.state import State
from nnviz.app.teaching import EnterStep, GoOn
from nnviz.errors import InputError
from nnviz.lessons import staging
from nnviz.lessons.capturing import self_contained, with_captured
from nnviz.lessons.reading import course, lesson_text, parse_lesson
from nnviz.lessons.schema import Lesson
from nnviz.lessons.terms import Claim, filled
from nnviz.pages.compare.actions import SetPlan, Vary
from nnviz.pages.train.drawing import AddPoints
from nnviz.training.race import Race
from nnviz.training.run import Run
from tests.actions import Train, change
from tests.cli.test_cli import nnviz, strict_json
from tests.data.test_tables import PLAIN
from tests.runs import DIVERGING, start, worked_example

HEAD = 'title = "Mine"\n\n[[step]]\ntitle = "One"\n\n[[step]]\ntitle = "Two"\n'


def test_every_claim_of_the_course_holds():
    done = nnviz("lessons", "--check", "--json")
    results = strict_json(done.stdout)
    assert [claim for each in results for claim in each["claims"] if not claim["passed"]] == []
    assert (done.returncode, len(results), all(each["claims"] for each in results)) == (0, 19, True)


@pytest.mark.parametrize("name", course())
def test_a_lesson_is_short_backs_each_ending_with_a_claim_and_reads_back(name):
    lesson = course()[name]
    assert 4 <= len(lesson.steps) <= 8
    assert [step.title for step in lesson.steps if step.reveal and not (step.claims or step.facts or step.goal)] == []
    alone = parse_lesson(lesson_text(self_contained(lesson)))
    for old, new in zip(lesson.steps, alone.steps, strict=True):
        assert staging.config_of(alone, new) == staging.config_of(lesson, old)
        assert staging.view_of(alone, new) == staging.view_of(lesson, old)


def test_a_false_claim_or_a_lucky_one_fails_the_check(tmp_path):
    lucky = f"train_loss <= {start().trained(3).metrics().train_loss + 1e-6}"
    (path := tmp_path / "mine.toml").write_text(f'{HEAD}epochs = 3\nclaims = ["{lucky}"]\n')
    assert nnviz("lessons", path, "--check").returncode == 0
    assert nnviz("lessons", path, "--check", "--seeds", 10).returncode == 1
    path.write_text(f'{HEAD}epochs = 3\nfacts = ["test_accuracy > 99%"]\n')
    done = nnviz("lessons", path, "--check")
    assert (done.returncode, "FAILED in step 2: test_accuracy > 99%" in done.stdout) == (1, True)


@pytest.mark.parametrize(
    ("claim", "holds"),
    [
        ("train_loss@0 ~ 0.729777", True),
        ("train_loss@0 ~ 0.729779", False),
        ("train_loss ~ 7.03e-1", True),
        ("train_accuracy ~ 50%", True),
        ("train_loss < 0.97 * train_loss@0", True),
        ("train_loss < 0.96 * train_loss@0", False),
        ("gradient(10)@0 ~ 0.082866", True),
        ("weight(4)@0 = −0.069132", True),
        ("epochs_to_loss(0.1) > 1000000", True),
        ("test_loss < 9", False),  # there are no test points
    ],
)
def test_claims_on_the_worked_example(claim, holds):
    assert Claim.parse(claim, PlaybackTarget.RUN).judge(Document.of(worked_example().trained(1)))[0] == holds


def test_figures_come_from_the_run():
    assert filled("{{{epoch}}} {parameters}", Document.of(start().trained(4)), PlaybackTarget.RUN) == "{4} 123"
    diverged = start(DIVERGING).trained(50)
    assert filled("{train_loss} {diverged}", Document.of(diverged), PlaybackTarget.RUN) == "∞ 1"
    assert math.isfinite(float(filled("{train_loss@0}", Document.of(diverged), PlaybackTarget.RUN)))


@pytest.mark.parametrize(
    ("mistake", "cause"),
    [
        ("epochz = 3", "there is no key epochz. Did you mean epochs?"),
        ('claims = ["test_accuracy < 95"]', "Write 95%"),
        ('text = "{test_loss@500}"', "past the step's end"),
        ("neuron = [5, 1]", "hidden layer"),
        ('epochs = "many"', "epochs: expected int"),
        ("settings.network.activation = 'rellu'", "relu"),
        ('text = "It is {accuracy}."', "text: {accuracy}"),
        ('text = "![x](file:///etc/hostname)"', "cannot load pictures"),
        ('settings.data.file = "other.csv"', "cannot read other files"),
        ('claims = ["train_loss"]', "must have one of"),
        ('claims = ["weight(999) > 0"]', "name nothing"),
        ('vary.training.optimizer = ["sgd", "adam"]\nreveal = "{train_loss}"', "one of #1, #2, sgd, adam"),
        ('question = "Why?"\nchoices = ["a"]\nanswer = 2', "answer must be"),
        ('controls = ["training.speed"]', "controls has 'training.speed'"),
        ('view.edges = "colours"', "view.edges"),
        ('watch = "curves"', "watch must be"),
        ('page = "compare"', "page does not fit"),
        ('race = { surface = "alps", rates.sgd = 1 }', "race.surface"),
        ("weights = [1, 2]", "network has 123"),
    ],
)
def test_a_mistake_is_reported_with_its_place(mistake, cause):
    with pytest.raises(InputError) as error:
        parse_lesson(HEAD + mistake)
    assert str(error.value).startswith("Step 2 (from line 6)")
    assert cause in str(error.value)


def drawn_on():
    return applied(
        State(Document.of(start({"data.kind": "moons"}))), AddPoints(0, np.array([[0.1, 0.2]]), 1), Train(7)
    ).document


@pytest.mark.parametrize(
    "make",
    [
        lambda: Document.of(start({"training.schedule": "cosine", "network.activation": ["relu", "elu"]}).trained(9)),
        lambda: Document.of(worked_example().trained(5)),
        lambda: Document.of(Run.start(pasted(PLAIN.replace(",", ";").replace(".", ",")).config).trained(4)),
        drawn_on,
    ],
)
def test_a_captured_step_repeats_the_run_from_its_one_file(make):
    document = make()
    lesson, warning = with_captured(Lesson("Mine"), document, ViewStates(edges="gradients"))
    back = parse_lesson(lesson_text(lesson))
    repeated = staging.finished(back, back.steps[0]).cursor.now
    np.testing.assert_array_equal(repeated.latest.parameters, document.cursor.now.latest.parameters)
    assert (warning, staging.view_of(back, back.steps[0])["edges"]) == ("", "gradients")


def test_a_comparison_and_a_race_are_captured_too():
    document = applied(State(Document.of(start())), Vary("network.hidden"), SetPlan({"epochs": 4, "seeds": 2})).document
    document = Document(document.cursors, 0, document.comparison.completed(), Race.on("saddle").run_for(20))
    lesson = with_captured(
        with_captured(Lesson("Mine"), document, ViewStates(page="compare"))[0], document, ViewStates(page="landscape")
    )[0]
    back = parse_lesson(lesson_text(lesson))
    compared, raced = (staging.finished(back, step) for step in back.steps)
    assert [run.metrics() for run in compared.comparison.runs] == [run.metrics() for run in document.comparison.runs]
    np.testing.assert_array_equal(raced.race.trails["adam"].states, document.race.trails["adam"].states)


def test_an_ending_is_shown_only_of_the_lessons_own_run():
    entered = applied(State(Document.of(start())), EnterStep(course()["perceptron"], 1))
    strayed = applied(entered, change(data__gate="xor"), Train(40))
    assert (strayed.open_lesson.on_path, strayed.open_lesson.reveal) == (False, None)
    back = applied(strayed, GoOn(), Train(40))
    assert (back.open_lesson.on_path, back.open_lesson.reveal.startswith("All four")) == (True, True)


def test_a_handout_is_written_without_a_display(tmp_path):
    sizes = []
    for flags in ([], ["--answers"]):
        assert nnviz("export", "perceptron", *flags, "-o", tmp_path / "out.pdf").returncode == 0
        sizes.append((tmp_path / "out.pdf").read_bytes().count(b"/Type /Page\n"))
    assert min(sizes) >= 2
