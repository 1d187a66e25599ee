"""A language model as the rest of storyseg sees it: questions in, checked and cached answers out."""

import logging
import threading
from collections import deque
from collections.abc import Callable, Sequence
from contextvars import copy_context
from importlib.util import find_spec
from typing import Any, Generic, NamedTuple, TypeVar

from storyseg.cache import keep, recall, remembered
from storyseg.errors import EndpointError, LlmError, ServerError, needs_extra
from storyseg.llm.answers import parse_object
from storyseg.llm.endpoint import Endpoint, Request
from storyseg.llm.faults import BadAnswer, CutOff, TooLong
from storyseg.llm.settings import MIN_CONTEXT, LlmSettings
from storyseg.llm.usage import Usage, record
from storyseg.progress import progress

T = TypeVar("T")

log = logging.getLogger(__name__)
TEMPERATURES = (0.0, 0.3, 0.6)  # one per try: the same request at 0 would get the same answer
MAX_ANSWER_TOKENS = 8_192
MAX_FAILURES = 3  # inputs in a row that a server fails on, after which it counts as down
_FOLDER = "answers"  # in the cache
_AGAIN = "\n\nYour last answer could not be used. Give only the JSON object, in the form described."


class Question(NamedTuple, Generic[T]):
    request: Request
    tokens: int  # the most that the request takes
    kind: type[T]  # of the answer
    check: Callable[[Any], T]  # makes the answer of a JSON object, or raises `BadAnswer`


class LanguageModel:
    """A model at an endpoint. Nothing is sent before `ask`. It is safe in threads."""

    def __init__(self, settings: LlmSettings | None = None) -> None:
        self.settings = (settings or LlmSettings()).resolved()
        if not find_spec("openai"):  # known before any work, without the second that the import takes
            with needs_extra("llm", "a language model"):
                raise ModuleNotFoundError(name="openai")
        self._endpoint, self._context = Endpoint(self.settings), self.settings.context
        self._concurrency = self.settings.concurrency or 1
        self._slots = threading.Semaphore(self._concurrency)
        self._failures = 0

    def ask(self, plan: Callable[[int], Sequence[Question[T]]], description: str) -> list[T]:
        """Return the answers to the questions that `plan` makes for a context of so many tokens.

        If the server's context proves smaller than the stated one, the questions are planned again. The
        cache then holds that context, so that a later run asks the same and pays for nothing twice.
        """
        stated = self.settings.context
        questions = plan(stated)
        plan_key = self._key([stated, *(question.request for question in questions)])
        context = recall(_FOLDER, plan_key, int) or self._first_context(questions)
        while True:
            if context != stated:
                keep(_FOLDER, plan_key, context)
                questions = plan(context)
            try:
                answers = self._answer_all(questions, context, description)
            except TooLong as refusal:
                self._shrink(context, refusal, max(question.tokens for question in questions))
                context = self._context
            except ServerError as error:
                # Inputs that always fail would come in a row on each rerun, and keep it from the new ones.
                if not recall(_FOLDER, ["failed", plan_key], bool):
                    keep(_FOLDER, ["failed", plan_key], True)
                    self._failures += 1
                if self._failures < MAX_FAILURES:
                    raise
                raise EndpointError(f"{error}; stopping, after {MAX_FAILURES} such inputs in a row") from None
            else:
                self._failures = 0
                return answers

    def _key(self, asked: object) -> list[object]:
        return [self._endpoint.address, self.settings.model, asked]

    def _first_context(self, questions: Sequence[Question[T]]) -> int:
        """Return the context as far as it is known, or the stated one if its questions all have answers."""
        context, stated = self._context, self.settings.context
        answered = (recall(_FOLDER, self._key(question.request), question.kind) for question in questions)
        return stated if context == stated or all(answered) else context

    def _shrink(self, context: int, refusal: TooLong, longest: int) -> None:
        limit = refusal.limit or context
        if refusal.cut and 2 * limit < min(longest, context):  # Ollama may have kept half of its context
            limit *= 2
        smaller = limit if limit < context else max(context // 2, MIN_CONTEXT)
        if not MIN_CONTEXT <= smaller < context:
            raise EndpointError(
                f"{self._endpoint.address}: its context is too small: give the server 4096 tokens or more"
            ) from None
        if smaller < self._context:
            self._context = smaller
            log.warning(
                "%s: takes fewer than %d tokens at once: going on as with --llm-context %d",
                *(self._endpoint.address, context, smaller),
            )

    def _answer_all(self, questions: Sequence[Question[T]], context: int, description: str) -> list[T]:
        """Ask several at once. After a fault no more are sent, but those under way are awaited and kept."""
        waiting, answers, faults = deque(enumerate(questions)), dict[int, T](), list[Exception]()

        def work(advance: Callable[[float], None]) -> None:
            while not faults:
                try:
                    index, question = waiting.popleft()
                except IndexError:
                    return
                try:
                    answers[index] = self._answer(question, context)
                except Exception as fault:
                    faults.append(fault)
                advance(1)

        with progress(description, len(questions)) as advance:
            # An executor would hold up Ctrl-C until its requests had ended.
            threads = [
                threading.Thread(target=copy_context().run, args=(work, advance), daemon=True)
                for _ in range(min(self._concurrency, len(questions)) - 1)
            ]
            try:
                for thread in threads:
                    thread.start()
                work(advance)
                for thread in threads:
                    thread.join()
            finally:
                waiting.clear()
        if faults:
            raise faults[0]
        return [answers[index] for index in range(len(questions))]

    def _answer(self, question: Question[T], context: int) -> T:
        asked = False

        def ask() -> T:
            nonlocal asked
            asked = True
            with self._slots:
                return self._checked_answer(question, context)

        answer = remembered(_FOLDER, self._key(question.request), question.kind, ask)
        record(Usage(cached=int(not asked)))
        return answer

    def _checked_answer(self, question: Question[T], context: int) -> T:
        request, hide = question.request, self._endpoint.credentials.hide
        max_tokens: int | None = min(context - question.tokens, MAX_ANSWER_TOKENS)
        for temperature in TEMPERATURES:
            answered = False
            try:
                text = self._endpoint.complete(request, question.tokens, max_tokens, temperature)
                answered = True
                return question.check(parse_object(text, lambda value: hide(value, question.request.user)))
            except CutOff as error:
                fault, answered, max_tokens = str(error), True, None  # the server may have more room
            except BadAnswer as error:
                fault = str(error)
                request = question.request._replace(user=question.request.user + _AGAIN)
        kind = LlmError if answered else ServerError
        raise kind(f"{self._endpoint.address}: after {len(TEMPERATURES)} tries, the answer {fault}")
