"""The papers' tables: each row's system, beside the F1 that the paper reports for it on TDT."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct, field

from storyseg.evaluation.forms import Form
from storyseg.papers.experiments.runner import SETTINGS, EvenCuts, System

YU_CLUSTERS = {50: 0.719, 100: 0.725, 150: 0.742, 170: 0.765, 200: 0.730}
YU_CONTEXTS = {40: 0.753, 50: 0.761, 60: 0.765, 70: 0.758, 80: 0.752}
# Label, representation, and the F1 of TextTiling and of dynamic programming.
YU_REPRESENTATIONS = [
    ("tf-idf", "tfidf", 0.553, 0.421),
    ("LDA", "lda", 0.574, 0.682),
    ("DNN posteriors", "dnn", 0.663, 0.726),
]
# Label, architecture, fusion, and the F1 in table 2, table 3 and the two columns of table 4.
TSUNOO = [
    ("Lexical DNN", "dnn-hmm", "none", (0.711, 0.718, 0.680, 0.691)),
    ("Lexical HRNN", "hrnn", "none", (0.689, 0.738, 0.689, 0.704)),
    ("Fusion HRNN (statistics)", "hrnn", "statistics", (0.742, 0.729, 0.706, 0.716)),
    ("Fusion HRNN (sentence embedding)", "hrnn", "sentence", (0.738, 0.755, 0.704, 0.736)),
    ("Fusion HRNN (sentence gap embedding)", "hrnn", "gap", (0.724, 0.750, 0.683, 0.697)),
    ("Fusion DNN (statistics)", "dnn-hmm", "statistics", (0.706, 0.726, 0.669, 0.698)),
]


class Plan(Struct, frozen=True, forbid_unknown_fields=True):
    """The config of `reproduce`, whose paths start from the working folder. See docs/papers.md."""

    corpora: Annotated[tuple[str, ...], Meta(min_length=1)]
    test: Annotated[dict[str, str], Meta(min_length=1)]  # by the name of its column
    text: tuple[str, ...] = ()  # further training data, without sound
    dev: tuple[str, ...] = ()
    recognised_corpora: tuple[str, ...] = ()
    recognised_dev: tuple[str, ...] = ()
    recognised_test: dict[str, str] = field(default_factory=dict)
    papers: Annotated[tuple[Literal["yu", "tsunoo"], ...], Meta(min_length=1)] = ("yu", "tsunoo")
    clusters: tuple[int, ...] = tuple(YU_CLUSTERS)
    contexts: tuple[int, ...] = tuple(YU_CONTEXTS)
    variants: tuple[dict[str, Any], ...] = ()  # of the DNN-HMM, which also compete to be best on dev
    seed: int = 0
    settings: dict[str, dict[str, Any]] = field(default_factory=dict)  # by architecture

    def __post_init__(self) -> None:
        for name in self.settings.keys() - SETTINGS:
            raise ValueError(f"[settings.{name}] must be a table for one of {', '.join(SETTINGS)}")

    @property
    def paths(self) -> list[str]:
        tests = [*self.test.values(), *self.recognised_test.values()]
        return [*self.corpora, *self.text, *self.dev, *self.recognised_corpora, *self.recognised_dev, *tests]


@dataclass(frozen=True)
class Row:
    label: str
    system: System
    paper: float | None
    against: System  # in the significance test
    rivals: Sequence[System] = ()  # if any, the row shows whichever of them is best on dev


@dataclass(frozen=True)
class Table:
    title: str
    rows: Sequence[Row]
    tests: Mapping[str, str]  # the corpus of each column
    form: Form = "given"  # of the test text


class Yu:
    """Yu et al. (2016). Every system trains on the plan's corpora and its further text."""

    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self.dnn = self.system("dnn-hmm")
        self.unigrams = self.system("unigram-hmm", topics=self.dnn.resolved()["topics"])

    def system(self, method: str, **settings: Any) -> System:
        plan = self.plan
        return System(method, plan.settings.get(method, {}) | settings, [*plan.corpora, *plan.text], plan.dev)

    def over(self, method: str, representation: str, **settings: Any) -> System:
        system = self.system(method, representation=representation, **settings)
        return replace(system, posteriors=self.dnn) if representation == "dnn" else system

    def tables(self) -> list[Table]:
        plan, dnn = self.plan, self.dnn
        clusters = [
            Row(str(n), self.system("dnn-hmm", topics=n), YU_CLUSTERS.get(n), dnn) for n in plan.clusters
        ]
        contexts = [
            Row(str(n), self.system("dnn-hmm", context=n), YU_CONTEXTS.get(n), dnn) for n in plan.contexts
        ]
        emissions = [Row("Unigram topic models", self.unigrams, 0.637, dnn), Row("DNN", dnn, 0.765, dnn)]
        representations = [
            Row(f"{name}, {label}", self.over(method, kind), figures[column], self.over(method, "dnn"))
            for column, (name, method) in enumerate([("TextTiling", "texttiling"), ("DP", "dp")])
            for label, kind, *figures in YU_REPRESENTATIONS
        ]
        rivals = [dnn, *(row.system for row in clusters + contexts)]
        rivals += [replace(dnn, settings={**dnn.settings, **variant}) for variant in plan.variants]
        methods = [
            Row("Evenly spaced cuts", System(EvenCuts.name), None, dnn),
            Row("TextTiling", System("texttiling"), 0.553, dnn),
            Row("DP", System("dp"), None, dnn),
            Row("PLSA-DP-CE", self.over("dp", "plsa", cost="cross-entropy"), 0.682, dnn),
            Row("BayesSeg", System("bayesseg"), 0.710, dnn),
            Row("DD-CRP", System("ddcrp"), 0.730, dnn),
            Row("DNN-TextTiling", self.over("texttiling", "dnn"), 0.663, dnn),
            Row("DNN-HMM", dnn, 0.765, dnn),
            Row("DNN-HMM, best on dev", dnn, None, dnn, rivals),
        ]
        titled = {
            "1: clusters": clusters,
            "2: context size": contexts,
            "3: emissions": emissions,
            "4: representations": representations,
            "5: all methods": methods,
        }
        return [Table(f"Yu et al., table {title}", rows, plan.test) for title, rows in titled.items()]


def tsunoo_tables(plan: Plan, with_sound: bool) -> list[Table]:
    """Tsunoo et al. (2017). Without recognised test programmes, table 4 strips case and punctuation."""
    stripped = {f"{name}, stripped": path for name, path in plan.test.items()}

    def table(title: str, column: int, corpora: Sequence[str], dev: Sequence[str]) -> Table:
        tests = plan.test if column < 2 else plan.recognised_test
        systems = [
            (label, System(method, plan.settings.get(method, {}) | {"fusion": fusion}, corpora, dev), paper)
            for label, method, fusion, paper in TSUNOO
            if fusion == "none" or (with_sound and tests)
        ]
        lexical_hrnn = systems[1][1]
        rows = [Row("Evenly spaced cuts", System(EvenCuts.name), None, lexical_hrnn)]
        rows += [Row(label, system, paper[column], lexical_hrnn) for label, system, paper in systems]
        return Table(f"Tsunoo et al., table {title}", rows, tests or stripped, "given" if tests else "bare")

    everything = [*plan.corpora, *plan.text]
    tables = [table("2: programmes alone", 0, plan.corpora, plan.dev)]
    if plan.text:
        tables.append(table("3: with further text", 1, everything, plan.dev))
    tables.append(table("4, left: trained on typed text", 2, everything, plan.dev))
    if plan.recognised_corpora:
        corpora = [*plan.recognised_corpora, *plan.text]
        tables.append(table("4, right: trained on recognised text", 3, corpora, plan.recognised_dev))
    return tables
